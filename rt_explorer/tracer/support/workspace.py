"""What threads share while they render, and what each has to itself."""

from typing import NamedTuple

from rt_explorer.tracer.lanes import WIDTH, Ints, kernel, load_tuple, zeros
from rt_explorer.tracer.rays import SCATTERED, Ray, Sample, Scattering
from rt_explorer.tracer.support.tables import FLAG, FLOAT, INT, Record, Table, record

# Why a job stopped early.
RUNNING, CANCELLED, TOO_MANY_RAYS, TOO_MANY_MEDIA, SHADER_FAILED = range(5)

JOB = record(
    # The picture to fill. Each of its pixels stands for a square of `block` pixels a side.
    width=INT,
    height=INT,
    block=INT,
    first_sample=INT,
    end_sample=INT,
    samples_done=INT,  # How many the picture already holds.
    next_tile=("i8", 1),
    gap=(INT, 16),  # Keeps `status`, read for every ray, off the cache line of `next_tile`.
    status=INT,
    shader_material=INT,
    shader_status=INT,
)

TALLY = record(
    rays_waiting="i8",
    popped_from="i8",  # The place on the stack that the current ray had.
    knows_the_eye=FLAG,
    tree_sizes=(INT, WIDTH),  # Rays so far in each lane's tree.
    rays=("i8", SCATTERED + 1),  # By kind.
    eye_hits="i8",
    # The log, which is off unless a ray tree or a view is wanted.
    logging=FLAG,
    logs_lights=FLAG,
    counts_tests=FLAG,
    detailed=FLAG,  # Whether to log each step of each search, too.
    lanes_logged=INT,  # All of them, or only the first.
    rows=("i8", 4),  # By table; rows that did not fit are counted too.
    # See `hooks.views`.
    shows=INT,
    viewed_light=INT,
    first_lit_level=INT,
    view_sums=(FLOAT, (8, WIDTH)),
)


class Log(NamedTuple):
    bounces: Table
    lightings: Table
    crossings: Table
    steps: Table
    tests: Table  # The cost of the current ray's search, and then of the shadow ray's.


class History(NamedTuple):
    """The past of a path, for the hooks that need it."""

    scattering: Scattering
    diffuse_bounces: Ints


class Workspace(NamedTuple):
    job: Record  # Shared by all threads.
    pixels: Table  # If not empty, each packet's x and y: chosen pixels, in place of a picture's.
    given_rays: Table  # If not empty, an origin and a direction for each x.
    tally: Record
    sample: Table  # The one that is being traced.
    history: Table
    packet: Record  # The rays that are being searched for.
    visits: Table  # The nodes whose children wait to be searched.
    stack: Table  # The rays that wait to be traced.
    lists: Table  # See `lists`.
    last_eye: Table  # The point that the list of solids around the eye was found for.
    ceilings: Table  # A color for each place on the stack, where a course clamps every ray.
    shader_buffer: Table
    log: Log


@kernel
def current_sample(work: Workspace) -> Sample:
    return load_tuple(work.sample, 0, Sample)


@kernel
def history_of(work: Workspace, ray: Ray) -> History:
    """For the ray that is being traced. An eye ray has none, and nor has any ray of a tree."""
    return load_tuple(work.history, 0, History) if ray.kind == SCATTERED else zeros(History)
