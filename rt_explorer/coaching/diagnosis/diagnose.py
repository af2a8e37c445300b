"""From a scene and a picture to a diagnosis."""

from collections.abc import Iterator

from rt_explorer.coaching.diagnosis.choices import note_on, open_choices, stated
from rt_explorer.coaching.diagnosis.conclusions import (
    findings_of,
    notes_on_omissions,
    suspects_of,
    with_omission,
)
from rt_explorer.coaching.diagnosis.explanation import Scenes, choices_in
from rt_explorer.coaching.diagnosis.half_built import later_stage, scene_so_far, shows_silhouettes
from rt_explorer.coaching.diagnosis.locating import ANOTHER_SCENE, locate, simplest_pixel
from rt_explorer.coaching.diagnosis.noisy import diagnose_noisy, is_noisy
from rt_explorer.coaching.diagnosis.picture import Picture
from rt_explorer.coaching.diagnosis.prediction import Predictions, picture_of
from rt_explorer.coaching.diagnosis.probes import probe_shown
from rt_explorer.coaching.diagnosis.result import Criteria, Diagnosis
from rt_explorer.coaching.diagnosis.rounds import Rounds
from rt_explorer.coaching.diagnosis.screenshots import screenshot_note
from rt_explorer.coaching.given_pictures import PictureLike, read_student_picture
from rt_explorer.coaching.pictures.student_picture import StudentPicture
from rt_explorer.coaching.stages import stage_named
from rt_explorer.formats.loading import SceneLike, as_scene
from rt_explorer.scene.limits import whole_number
from rt_explorer.scene.mistake_parameters import MistakeParameters
from rt_explorer.scene.scene import Scene

# Rounding at edges leaves good tracers up to about half of this apart.
PIXELS_ALLOWED, AT_SIZE = 100, 640 * 480
USUAL_ALLOWANCE = f"{PIXELS_ALLOWED} at 640 × 480, and in proportion at other sizes"
SILHOUETTES = (
    "The outlines are right, but the colors are flat. If your tracer has no lighting yet, set the "
    'stage to "silhouettes" (--upto silhouettes).'
)
FURTHER_ALONG = 'Your tracer seems to have reached the stage "{0}". Choose that one (--upto {0}).'


def diagnose(
    scene: SceneLike,
    picture: PictureLike,
    *,
    upto: str | None = None,
    max_pixels: int | None = None,
    levels: int = 2,
    mask: PictureLike | None = None,
    threads: int | None = None,
) -> Diagnosis:
    """Check a picture that your tracer drew, and return a `Diagnosis` of what is wrong with it.

    Args:
        scene: The scene that your tracer was given.
        picture: A PNG, PPM, PFM, BMP or JPEG file, the bytes of one, a `Frame`, or an array. The
            reference picture is drawn at the same size.
        upto: The last of the `STAGES` that your tracer has. By default, it has them all.
        max_pixels: How many pixels may be wrong. By default, 100 at 640 × 480, and in proportion
            at other sizes.
        levels: How far a color channel may be from the reference, out of 255.
        mask: A picture of the same size. Where it is dark, pixels are not checked.
        threads: As for `render`.
    """
    stage, max_pixels, levels = checked_settings(upto, max_pixels, levels)
    given = as_scene(scene).set("sampling.samples", 1)
    given = given.replace(mistake_parameters=MistakeParameters())
    read = read_student_picture(picture)
    right = given.replace(width=read.width, height=read.height)
    if read.other_readings:
        read = read.nearest_to(picture_of(right, threads))
    theirs = Picture.of(read, mask, levels)
    if theirs.alpha is not None:
        theirs = theirs.over(picture_of(right.replace(objects=()), threads))
    choices, full = open_choices(right), right
    if stage:
        right = scene_so_far(right, stage, theirs)
    if max_pixels is None:
        max_pixels = read.width * read.height * PIXELS_ALLOWED // AT_SIZE
    criteria = Criteria(max_pixels, levels, stage)
    if is_noisy(right) and stage != "silhouettes":
        notes = list(_notes_on_the_file(read, given))
        return diagnose_noisy(right, read, theirs, notes, criteria, threads)
    predictions = Predictions(theirs, Scenes(right), threads)
    rounds = Rounds(predictions, choices, max_pixels)

    # A picture that the tracer did not draw of this scene gets no guess at a mistake.
    reason, other_probe = None, None
    if (wrong := predictions[()].wrong).sum() > max_pixels:
        other_probe = probe_shown(theirs, right, wrong)
        reason = _reason_not_to_guess(predictions, given, read, other_probe)
        if not reason and stage and (later := later_stage(full, stage, theirs, wrong)):
            reason = FURTHER_ALONG.format(later)
    explanation = () if reason else rounds.explain()
    best = with_omission(rounds, rounds.weighings.proven_part(explanation))
    chosen = choices_in(best)
    ours, mistaken = predictions[chosen], predictions[best]
    unexplained = ours.wrong & mistaken.wrong
    is_puzzling = unexplained.sum() > max_pixels and not reason
    notes = [
        *_notes_on_the_file(read, given, is_puzzling),
        *filter(None, [reason, note_on(chosen)]),
    ]
    notes += notes_on_omissions(rounds, best)
    rest = ANOTHER_SCENE if other_probe else None
    if is_puzzling:
        rest = locate(predictions, best, unexplained)
        if not stage and shows_silhouettes(predictions.scenes[chosen], theirs, max_pixels):
            notes.append(SILHOUETTES)
    pixel = None
    if ours.misses > max_pixels and not reason:
        pixel = simplest_pixel(predictions, chosen, rest if best == chosen else None)
    return Diagnosis(
        scene=predictions.scenes[chosen],
        mistaken_scene=predictions.scenes[best],
        picture=theirs.rgb,
        right_picture=ours.drawn,
        mistaken_picture=mistaken.rgb,
        differing=ours.wrong,
        unexplained=unexplained,
        findings=findings_of(rounds, best, rest),
        suspects=suspects_of(rounds, explanation, best),
        choices={each.id: each.values[0] for each in stated(chosen)},
        rest=rest,
        pixel=pixel,
        notes=tuple(notes),
        writer_faults=read.faults,
        **criteria._asdict(),
    )


def checked_settings(
    upto: str | None, max_pixels: int | None, levels: int
) -> tuple[str | None, int | None, int]:
    return (
        None if upto is None else stage_named(upto),
        None if max_pixels is None else whole_number(max_pixels, "max_pixels", 0),
        whole_number(levels, "levels", 0),
    )


def _notes_on_the_file(
    read: StudentPicture, scene: Scene, is_puzzling: bool = False
) -> Iterator[str]:
    yield from (each.message for each in read.faults)
    is_stretched = abs(read.width * scene.height / scene.width - read.height) > 1
    if is_stretched or (is_puzzling and (read.width, read.height) != (scene.width, scene.height)):
        yield (
            f"Your picture is {read.width} × {read.height}, and was compared at that size. The "
            f"scene asks for {scene.width} × {scene.height}."
        )
    if read.jpeg:
        yield (
            "JPEG blurs edges, so larger differences are allowed there. Use PNG for an exact "
            "comparison."
        )


def _reason_not_to_guess(
    predictions: Predictions, scene: Scene, read: StudentPicture, other_probe: str | None
) -> str | None:
    """Why no mistake should be looked for in a wrong picture, if there is a reason."""
    if other_probe:
        return f"It seems to be a picture of another scene: {other_probe}."
    if read.alpha is None and (read.rgb == read.rgb[0, 0]).all():
        color = tuple(read.rgb[0, 0].tolist())
        return (
            f"Every pixel is {color}. Many different bugs give one flat color, so no mistake is "
            "named."
        )
    _, wrong, ours = predictions[()]
    return screenshot_note(predictions.picture, scene, ours, wrong, predictions.threads)
