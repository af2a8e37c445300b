"""Wavefront's materials as ours: by the specification, except where exporters mean otherwise."""

from pathlib import Path
from typing import Any

import numpy as np

from rt_explorer.formats.meshes.mtl_file import Map, Statements, read_libraries
from rt_explorer.scene.errors import SceneError, warn
from rt_explorer.scene.fields import Array, triple
from rt_explorer.scene.materials import DEFAULT_MATERIAL, Material
from rt_explorer.scene.textures import ImageTexture

BLACK, WHITE = np.zeros(3), np.ones(3)
# The values of `illum`.
UNLIT, HIGHLIGHTS, GLASS, FRESNEL_GLASS = 0, 2, 4, 7
MIRRORING, REFRACTING, MEANT_CLEAR = (3, 5, 6, 7, 8), (6, 7), (4, 6, 7, 9)
# The file leaves the ambient light to us. A white Ka is what exporters write for "same as Kd".
AMBIENT_LIGHT = 0.15


def read_materials(mesh: Path, libraries: tuple[str, ...], names: list[str]) -> dict[str, Material]:
    """The materials with these names. What is missing gets a stand-in, and a warning."""
    found = read_libraries(mesh, libraries, set(names)) if names else {}
    if undefined := [f'"{name}"' for name in names if name not in found]:
        warn(f"a default material is used for {', '.join(undefined)}")
    return {name: _material(found[name]) if name in found else DEFAULT_MATERIAL for name in names}


def matte(picture: ImageTexture) -> Material:
    return Material(ambient=_tinted(picture, AMBIENT_LIGHT * WHITE), diffuse=picture)


def _material(given: Statements) -> Material:
    model = given.get("illum", HIGHLIGHTS)
    color, picture = _color_and_picture(given, "kd", 0.7 * WHITE)
    ambient = color if (given.get("ka", WHITE) == 1).all() else given["ka"]
    # An exponent below 1 spreads a highlight over the whole lit side. Exporters mean none.
    shininess = given.get("ns", DEFAULT_MATERIAL.shininess)
    has_highlight = model >= HIGHLIGHTS and shininess >= 1
    mirror, transmit = _mirror_and_transmit(given, model)
    holes = _holes(given["map_d"]) if "map_d" in given and not transmit.any() else None
    return Material(
        ambient=_tinted(picture, color if model == UNLIT else AMBIENT_LIGHT * ambient),
        diffuse=_tinted(picture, BLACK if model == UNLIT else color),
        specular=_paint(given, "ks") if has_highlight else triple(BLACK),
        shininess=max(shininess, 1),
        mirror=triple(BLACK if holes else mirror),
        transmit=holes or triple(transmit),
        ior=1 if holes else np.clip(given.get("ni") or 1, 0.001, 10),
        fresnel=bool(model == FRESNEL_GLASS),
        emission=_paint(given, "ke"),
    )


def _mirror_and_transmit(given: Statements, model: float) -> tuple[Array, Array]:
    specular, tint = given.get("ks", BLACK).clip(0, 1), given.get("tf", WHITE).clip(0, 1)
    dissolved = _dissolved(given, model)
    if np.allclose(tint, 1 - dissolved):  # 3ds Max repeats the opacity as Tf.
        tint = WHITE
    if model in REFRACTING:
        return specular, (1 - specular) * tint * (dissolved or 1)
    if model == GLASS and not given.keys() & {"d", "tr"}:  # Maya: every material, opaque at Tf 1.
        return BLACK, 1 - tint
    transmit = tint * dissolved
    mirrors = model in MIRRORING or (model == GLASS and dissolved > 0)
    return np.minimum(specular, 1 - transmit) * mirrors, transmit


def _dissolved(given: Statements, model: float) -> float:
    if "d" in given:
        return float(1 - min(given["d"], 1))
    share = float(min(given.get("tr", 0), 1))
    # MeshLab and OpenMVS long wrote Tr 1 for opaque, and nobody exports an invisible mesh.
    return 0 if share == 1 and model not in MEANT_CLEAR else share


def _color_and_picture(given: Statements, keyword: str, default: Array) -> tuple[Array, Any]:
    named: Map | None = given.get(f"map_{keyword}")
    if not (named and (picture := _picture(named))):
        return given.get(keyword, default), None
    color = given.get(keyword, WHITE)
    return WHITE if named.replaces_color or not color.any() else color, picture


def _paint(given: Statements, keyword: str) -> Any:
    color, picture = _color_and_picture(given, keyword, BLACK)
    return _tinted(picture, color)


def _tinted(picture: ImageTexture | None, color: Array) -> Any:
    return picture.replace(tint=color) if picture and color.any() else triple(color)


def _picture(named: Map, holes: bool = False) -> ImageTexture | None:
    try:
        return ImageTexture(file=named.file, holes=holes, repeat=named.scale, offset=named.offset)
    except SceneError as error:
        warn(f"skipped {named.file.name} ({error.problem.rpartition(': ')[2]})")
        return None


def _holes(named: Map) -> ImageTexture | None:
    """Where an opacity map cuts the surface away, as between the leaves of a tree."""
    picture = _picture(named, holes=True)
    return picture if picture and picture.pixels.any() else None
