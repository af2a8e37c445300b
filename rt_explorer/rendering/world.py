"""A scene as the tracer reads it."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from rt_explorer.rendering.accelerators.tree import Tree
from rt_explorer.rendering.geometry_cache import cached_geometry
from rt_explorer.rendering.packing.appearance import TextureTable, pack_materials, texel_values
from rt_explorer.rendering.packing.emitters import pack_emitters
from rt_explorer.rendering.packing.geometry import Geometry
from rt_explorer.rendering.packing.lamps import pack_lamps
from rt_explorer.rendering.packing.lighting import pack_lights
from rt_explorer.rendering.packing.media import AIR, Ranking, may_hold, pack_solids
from rt_explorer.rendering.packing.mistake_parameters import loses_track, pack_mistakes
from rt_explorer.rendering.projection import image_plane, panorama_turns
from rt_explorer.scene import limits
from rt_explorer.scene.fields import Array
from rt_explorer.scene.mistake_parameters import MistakeParameters
from rt_explorer.scene.scene import Scene
from rt_explorer.scene.textures import Background, Gradient, Texture
from rt_explorer.tracer.support import tables
from rt_explorer.tracer.support.tables import Record, Table, World, fill, table

PATTERNS = {
    "grid": tables.GRID,
    "jittered": tables.JITTERED,
    "low-discrepancy": tables.LOW_DISCREPANCY,
}
MEDIA = {
    "nested": tables.NESTED,
    "last-entered": tables.LAST_ENTERED,
    "exit-to-air": tables.EXIT_TO_AIR,
    "against-air": tables.AGAINST_AIR,
}
PROJECTIONS = {
    "perspective": tables.PERSPECTIVE,
    "orthographic": tables.ORTHOGRAPHIC,
    "fisheye": tables.FISHEYE,
    "panorama": tables.PANORAMA,
}
TONE_MAPPINGS = {
    "off": tables.NO_TONE_MAPPING,
    "exponential": tables.EXPONENTIAL,
    "reinhard": tables.REINHARD,
}
ROUGHNESS = {"facets": tables.FACETS, "noisy-normal": tables.NOISY_NORMAL, "fuzz": tables.FUZZ}
DIFFUSE_DIRECTIONS = {
    "cosine": tables.COSINE,
    "hemisphere": tables.HEMISPHERE,
    "in-ball": tables.IN_BALL,
}
SEAMS = {"-z": 0, "-x": 0.25, "+x": 0.75}
SRGB_EXPONENT = 2.4
_NO_MISTAKES = MistakeParameters()

# While a mesh is dragged, a draft is ready sooner, with a looser accelerator. A rough picture is
# ready sooner still, but may differ by rounding.
Finish = Literal["final", "draft", "rough"]


@dataclass(frozen=True, eq=False)
class Packed:
    scene: Scene
    geometry: Geometry
    tree: Tree
    ranking: Ranking
    world: World


def pack(scene: Scene, finish: Finish = "final") -> Packed:
    # Some mistakes read an object's own translation, so it must be the true one.
    is_rough = finish == "rough" and scene.mistake_parameters == _NO_MISTAKES
    cached = cached_geometry(scene, is_rough)
    tree = (cached.tree if finish == "final" else cached.draft_tree)(scene.accelerator)
    geometry = cached.geometry
    if cached.shift is not None:
        geometry = replace(geometry, origin=geometry.origin + cached.shift)
    textures = TextureTable(scene.conventions)
    materials = pack_materials([*scene.materials.values(), AIR], scene.conventions, textures)
    ranking, mixes = cached.ranked_solids(scene), scene.conventions.reflections == "mixed"
    if scene.integrator == "path":
        materials["ambient"] = (0, tables.NONE)
    lamps = pack_lamps(scene, geometry, materials)

    settings = pack_rules(scene)
    row = np.asarray(settings)[0]
    _fill_camera(row["camera"], scene, geometry.origin)
    _fill_background(row["background"], scene.background, textures)
    fill(
        row,
        world_origin=geometry.origin,
        plane_count=len(geometry.planes),
        round_cells=tree.round_cells,
        has_visible_lights=any(getattr(light, "visible", False) for light in scene.lights),
        smooths_terminator=scene.conventions.terminator == "smooth" and geometry.has_smooth_meshes,
        has_absorption=materials["absorption"].any(),
        has_roughness=materials["roughness"].any(),
        has_shaders=materials["shader"].any(),
        patterns_off_surface=scene.conventions.pattern_point == "off-surface"
        and materials["textured"].any(),
    )
    _fill_media(row, scene, ranking, geometry.origin)
    texture_rows, texels = textures.pack()
    world = World(
        nodes=tree.nodes,
        references=tree.references,
        shapes=geometry.shapes,
        corners=geometry.corners,
        objects=geometry.objects,
        csg=geometry.csg,
        solids=pack_solids(ranking, materials, mixes),
        shape_solids=ranking.shape_solids,
        lamps=lamps,
        materials=materials,
        textures=texture_rows,
        texels=texels,
        texel_values=texel_values(scene.conventions.gamma),
        lights=pack_lights(scene, geometry.origin),
        emitters=pack_emitters(scene, geometry, materials),
        settings=settings[0],
        mistakes=pack_mistakes(scene.mistake_parameters),
    )
    return Packed(scene, geometry, tree, ranking, world)


def pack_rules(scene: Scene) -> Table:
    """The settings that need no geometry."""
    rules = scene.conventions
    traces_all = rules.weightless_rays == "traced" and not rules.weight_cutoff
    settings = table(tables.SETTINGS, 1)
    fill(
        np.asarray(settings)[0],
        # A ray past the limit that brings back the background is sent, and made to miss.
        max_depth=scene.max_depth + (rules.depth_limit == "background"),
        ends_in_background=rules.depth_limit == "background",
        ends_in_local_color=rules.depth_limit == "local",
        most_rays=limits.RAYS_IN_A_TREE,
        blinn=rules.highlight == "blinn",
        mixes=rules.reflections == "mixed",
        shadows=rules.shadows != "off",
        two_sided=rules.normals == "two-sided",
        clamp_diffuse=rules.clamp_diffuse,
        clamp_specular=rules.clamp_specular,
        clamp_falloff=rules.clamp_falloff,
        spots_fade_by_angle=rules.spot_fade == "angle",
        lights_from_behind=rules.highlights_from == "both-sides" or not rules.clamp_diffuse,
        highlights_everywhere=rules.highlights_from == "everywhere",
        second_root=rules.sphere_roots == "both",
        tie_order=tables.FIRST_WINS if rules.ties == "first" else tables.LAST_WINS,
        media=MEDIA[rules.media],
        loses_total_reflection=rules.total_internal_reflection == "lost",
        exits_only_bend=rules.glass_exits == "bend-only",
        schlick=rules.fresnel != "exact",
        schlick_by_arrival=rules.fresnel == "schlick-arriving",
        roughness=ROUGHNESS[rules.roughness],
        diffuse_directions=DIFFUSE_DIRECTIONS[rules.diffuse_directions],
        diffuse_bounces=rules.diffuse_bounces,
        counts_apart=rules.diffuse_bounces < limits.DEPTH,
        mis=scene.sampling.mis,
        russian_roulette=scene.sampling.russian_roulette,
        fresnel_scales_mirror=rules.fresnel_reflects == "mirror",
        epsilon=rules.epsilon,
        shadow_epsilon=rules.shadow_epsilon,
        normal_offset=rules.normal_offset,
        seam=SEAMS[rules.texture_seam],
        clamps_every_ray=rules.clamping == "every-ray",
        keeps_hue=rules.clamping == "keep-hue",
        weight_cutoff=-1 if traces_all else rules.weight_cutoff,
        srgb=rules.gamma == "srgb",
        gamma=SRGB_EXPONENT if rules.gamma == "srgb" else rules.gamma,
        round_up=0.5 if rules.rounding == "nearest" else 0,
    )
    tone_mapping = TONE_MAPPINGS[scene.camera.tone_mapping]
    fill(
        np.asarray(settings)[0]["camera"], exposure=scene.camera.exposure, tone_mapping=tone_mapping
    )
    return settings


def _fill_media(row: Record, scene: Scene, ranking: Ranking, origin: Array) -> None:
    if len(ranking.solids) == 1:  # There is only air.
        return
    is_faulty, has_lists = loses_track(scene), scene.conventions.media in ("nested", "last-entered")
    fill(
        row,
        keeps_lists=has_lists and (ranking.needs_lists or is_faulty),
        skips_boundaries=not is_faulty,
        first_sheet=ranking.first_sheet,
        eye_may_be_inside=may_hold(ranking, scene.camera, origin),
    )


def _fill_camera(row: Record, scene: Scene, origin: Array) -> None:
    camera, sampling, plane = scene.camera, scene.sampling, image_plane(scene)
    fill(
        row,
        position=camera.position - origin,
        forward=plane.forward,
        right=plane.right,
        down=plane.down,
        middle_x=plane.middle[0],
        middle_y=plane.middle[1],
        projection=PROJECTIONS[camera.projection],
        subject_distance=camera.subject_distance,
        fisheye_scale=2 * camera.focal_length,
        turns_per_pixel=panorama_turns(scene),
        samples=sampling.samples,
        pattern=PATTERNS[sampling.pattern],
        grid_rows=round(math.sqrt(sampling.samples)),
        seed=sampling.seed,
    )
    if camera.aperture:
        right, up, _ = np.multiply(scene.camera_axes(), camera.aperture / 2)
        fill(row, has_lens=True, lens_right=right, lens_up=up, focus_distance=camera.sharp_distance)
        row["square_lens"] = scene.conventions.lens_shape == "square"
        row["focuses_along_rays"] = scene.conventions.focus_surface == "sphere"


def _fill_background(row: Record, background: Background, textures: TextureTable) -> None:
    fields: dict[str, Any] = {"kind": tables.PLAIN, "horizon": background}
    if isinstance(background, Gradient):
        fields = {"kind": tables.GRADIENT, **dict(background)}
    elif isinstance(background, Texture):
        fields = {"kind": tables.ENVIRONMENT, "texture": textures.add(background)}
    fill(row, **fields)
