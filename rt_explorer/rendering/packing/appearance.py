"""Materials and textures, as the tracer's tables."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rt_explorer.rendering.shaders.registry import shader_fields
from rt_explorer.scene import limits
from rt_explorer.scene.colors import decoded
from rt_explorer.scene.conventions import Conventions
from rt_explorer.scene.errors import SceneError
from rt_explorer.scene.fields import BLACK, scaled
from rt_explorer.scene.materials import Material
from rt_explorer.scene.textures import (
    Checker,
    CubeMap,
    ImageTexture,
    Paint,
    Pattern,
    Ramp,
    Stripes,
    Texture,
)
from rt_explorer.scene.transforms import compose
from rt_explorer.tracer.support import tables
from rt_explorer.tracer.support.tables import NONE, Table, fill, table

PAINTS = "ambient", "emission", "diffuse", "specular", "mirror", "transmit"
KINDS = {
    "checker": tables.CHECKER,
    "stripes": tables.STRIPES,
    "rings": tables.RINGS,
    "ramp": tables.RAMP,
    "noise": tables.NOISE,
    "marble": tables.MARBLE,
    "wood": tables.WOOD,
    "image": tables.IMAGE,
    "cube-map": tables.CUBE_MAP,
}
MAPPINGS = {
    "solid": tables.SOLID,
    "uv": tables.UV,
    "spherical": tables.SPHERICAL,
    "cylindrical": tables.CYLINDRICAL,
    "planar": tables.PLANAR,
}


class TextureTable:
    """Numbers textures as they are met, and then packs them."""

    def __init__(self, conventions: Conventions) -> None:
        self.conventions = conventions
        self.rows: list[dict[str, Any]] = []
        self.images: dict[_Image, int] = {}
        """Where each picture's texels start."""

    def add(self, texture: Any) -> int:
        if not isinstance(texture, Texture):
            return NONE
        fields = {"kind": KINDS[texture.type_name], **_placement(texture)}
        if isinstance(texture, Pattern):
            fields |= self._pattern_fields(texture)
        elif isinstance(texture, ImageTexture):
            fields |= self._image_fields(texture) | {"repeats": True}
        elif isinstance(texture, CubeMap):
            fields["first_face"] = len(self.rows)
            self.rows += map(self._image_fields, texture.faces)
        self.rows.append(fields)
        return len(self.rows) - 1

    def pack(self) -> tuple[Table, Table]:
        """The table of textures, and all of their texels."""
        rows = table(tables.TEXTURE, len(self.rows))
        for row, fields in zip(np.asarray(rows), self.rows, strict=True):
            fill(row, **fields)
        return rows, _texels(tuple(self.images))

    def _pattern_fields(self, pattern: Pattern) -> dict[str, Any]:
        has_layers = isinstance(pattern, Checker | Stripes | Ramp)
        return {
            "first": pattern.first,
            "second": pattern.second,
            "frequency": min(1 / pattern.size, 1e18),
            "has_layers": has_layers and self.conventions.pattern_point == "on-surface",
            "octaves": getattr(pattern, "octaves", 0),
            "turbulence": getattr(pattern, "turbulence", 0),
        }

    def _image_fields(self, image: ImageTexture) -> dict[str, Any]:
        rule, centers = self.conventions.images, self.conventions.texel_centers
        height, width, _ = image.pixels.shape
        bilinear = (image.filter if rule == "as-given" else rule) == "bilinear"
        shift = 0.5 * (centers == "whole" or (centers == "whole-if-bilinear" and bilinear))
        blend = 0 if rule == "off" else image.blend
        so_far = sum(each.pixels.size // 3 for each in self.images)
        return {
            "first_texel": self.images.setdefault(_Image(image.pixels), so_far),
            "first": scaled(image.tint, blend),
            "second": scaled(image.base, 1 - blend),
            "uv_scale": image.repeat,
            "uv_offset": np.add(image.offset, (shift / width, -shift / height)),
            "height": height,
            "width": width,
            "bilinear": bilinear,
        }


def _mapping(texture: Paint) -> str:
    return getattr(texture, "mapping", "solid")


def _placement(texture: Texture) -> dict[str, Any]:
    fields = {"mapping": MAPPINGS[_mapping(texture)]}
    if not texture.transform:
        return fields
    matrix = compose(texture.transform)
    inverse = np.linalg.pinv(matrix[:3, :3], rtol=0) if np.isfinite(matrix).all() else matrix
    if not max(np.abs(matrix).max(), np.abs(inverse).max()) <= limits.MAGNITUDE:
        raise SceneError(f"a texture's transform is past the limit of {limits.MAGNITUDE:g}")
    return fields | {"is_moved": True, "origin": matrix[:3, 3], "to_texture": inverse}


class _Image:
    """Pixels that compare by identity, so that finding them costs nothing."""

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        self.pixels = pixels

    def __eq__(self, other: Any) -> bool:
        return self.pixels is other.pixels

    def __hash__(self) -> int:
        return id(self.pixels)


@lru_cache(maxsize=3)
def _texels(images: tuple[_Image, ...]) -> Table:
    colors = [image.pixels.reshape(-1, 3) for image in images]
    texels = np.zeros((sum(map(len, colors)), 4), np.uint8)
    if colors:
        np.concatenate(colors, out=texels[:, :3])
    return texels.view("<i4").ravel()


@lru_cache(maxsize=4)
def texel_values(gamma: float | str) -> Table:
    """Undoes the output's gamma, so that an unlit image comes out as it went in."""
    return decoded(np.arange(256) / 255, gamma).astype(np.float32)


def pack_materials(
    materials: list[Material], conventions: Conventions, textures: TextureTable
) -> Table:
    rules = conventions.reflections != "off", conventions.shadows == "tinted"
    rows = table(tables.MATERIAL, len(materials))
    np.asarray(rows).view(np.uint8).data[:] = b"".join(
        _plain_row(each, *rules) if _is_plain(each) else _row(each, *rules, textures)
        for each in materials
    )
    return rows


def _is_plain(material: Material) -> bool:
    """Whether its row depends on nothing outside it, as a texture's number or a shader's code."""
    has_texture = not all(isinstance(getattr(material, name), tuple) for name in PAINTS)
    return not (has_texture or material.bump or material.displacement or material.shader)


# A slider or a mistake changes few of a scene's materials.
@lru_cache(maxsize=4096)
def _plain_row(material: Material, bounces: bool, tints_shadows: bool) -> bytes:
    return _row(material, bounces, tints_shadows, TextureTable(Conventions()))


def _row(material: Material, bounces: bool, tints_shadows: bool, textures: TextureTable) -> bytes:
    if not bounces:
        material = material.replace(mirror=BLACK, transmit=BLACK)
    row = np.zeros(1, tables.MATERIAL)[0]
    used: list[Paint] = [material.bump.texture] if material.bump else []
    for name in PAINTS:
        paint = getattr(material, name)
        if isinstance(paint, Texture):
            used.append(paint)
        row[name] = (0 if isinstance(paint, Texture) else paint), textures.add(paint)
    fill(
        row,
        shininess=material.shininess,
        roughness=material.roughness,
        ior=material.ior,
        absorption=material.absorption,
        fresnel=material.fresnel,
        transmits=material.transmits,
        stops_shadow_rays=material.casts_shadow and not (tints_shadows and material.transmits),
        casts_shadow=material.casts_shadow,
        textured=bool(used),
        uses_uv=any(_mapping(each) == "uv" for each in used),
        bump_texture=textures.add(material.bump and material.bump.texture),
        bump_height=material.bump.height if material.bump else 0,
        **(shader_fields(material.shader) if material.shader else {}),
    )
    return bytes(row.tobytes())
