"""From the best explanation to the findings and the suspects that are reported."""

from collections.abc import Iterator

from rt_explorer.coaching.catalogue import MISTAKES
from rt_explorer.coaching.diagnosis.explanation import (
    MOST_MISTAKES,
    Explanation,
    choices_in,
    including,
    without,
)
from rt_explorer.coaching.diagnosis.findings import Finding, Suspects
from rt_explorer.coaching.diagnosis.gains import possible_gains
from rt_explorer.coaching.diagnosis.locating import Rest
from rt_explorer.coaching.diagnosis.omissions import OMISSION, omission
from rt_explorer.coaching.diagnosis.probes import separating_probe
from rt_explorer.coaching.diagnosis.rounds import Rounds
from rt_explorer.coaching.variants import Variant


def with_omission(rounds: Rounds, best: Explanation) -> Explanation:
    if not rounds.samples or rounds.is_enough(best):
        return best
    missing = omission(rounds.predictions, best)
    # Another finding may only have stood in for the object's missing shadow.
    fuller = rounds.weighings.proven_part(including(best, missing)) if missing else ()
    return fuller if missing in fuller else best


def notes_on_omissions(rounds: Rounds, best: Explanation) -> Iterator[str]:
    others = without(best, "shapes-missing")
    missing = omission(rounds.predictions, others) if others != best else None
    if missing and rounds.misses(including(others, missing)) <= rounds.misses(best):
        yield (f"Only one object is affected: {missing.how}. Check that your scene has it.")


def suspects_of(rounds: Rounds, explanation: Explanation, best: Explanation) -> Suspects:
    """Beside a large unknown bug, a cause that is not proven is not worth the student's time."""
    unproven = [
        each
        for each, weighing in rounds.weighings[explanation].items()
        if each.role == "mistake"
        and each not in best
        and (weighing.leaves_little or MISTAKES[each.id].symptom)
    ]
    return _likeliest([twin for each in unproven for twin in (each, *rounds.twins(each))])


def _likeliest(variants: list[Variant]) -> Suspects:
    plausible = {each.id: each for each in reversed(variants) if not each.far_fetched}
    likeliest = sorted(plausible.values(), key=lambda each: each.penalty)[:MOST_MISTAKES]
    probe = separating_probe(likeliest) if len(likeliest) > 1 else None
    return Suspects(tuple(each.id for each in likeliest), probe)


def findings_of(rounds: Rounds, best: Explanation, rest: Rest | None) -> tuple[Finding, ...]:
    if best == choices_in(best):
        return ()
    stages = {each.id: each.stage for each in possible_gains(rounds.scenes[()])}
    stages |= {each.id: each.stage for each in MISTAKES.values()} | {OMISSION: "geometry"}
    # A shift may be only a part of a moved camera.
    only_a_shift = any(each.id == "view" for each in best)
    if rest and rest.term == "outline":
        only_a_shift |= rounds.misses(best) > rounds.misses(choices_in(best)) / 5
    only_a_shift |= sum(each.role == "mistake" for each in best) > MOST_MISTAKES
    findings = []
    for each in best:
        if each.role != "choice":
            name, how = each.id, each.how
            if only_a_shift and name == "pixel-corner":
                name, how = "shift", f"eye rays are off center: {how}"
            evidence = rounds.weighings[best][each].evidence
            twins = _likeliest([each, *rounds.twins(each)])
            others = tuple(twin for twin in twins.ids if twin != each.id)
            stage = stages.get(name, "camera")
            findings.append(Finding(name, stage, how, each.values, evidence, others, twins.probe))
    return tuple(sorted(findings, key=lambda each: -each.evidence.gained))
