"""Rays and planes."""

from rt_explorer.tracer.lanes import PACKET_COLUMNS, PACKET_ROWS, WIDTH, Floats, Ints, Mask, Vec3, any_of, as_set, bits_of, call_address, count, entry_point, everywhere, field_count, first_of, floats, floor, from_bits, gather, ints, kernel, lane, lane_numbers, least, load, load_tuple, lowest_bit, maximum, minimum, multiply_add, rarely, sqrt, store, store_pixels, subroutine, take_ticket, unsigned, where, zeros
from rt_explorer.tracer.rays import FAR, Segment
from rt_explorer.tracer.tables import Record
from rt_explorer.tracer.vector import dot, vec


@kernel
def hit_plane(plane: Record, ray: Segment) -> Floats:
    """N·(o + t d) = height"""
    normal = vec(plane.normal)
    t = (floats(plane.height) - dot(normal, ray.origin)) / dot(normal, ray.direction)
    return where(t > ray.near, minimum(t, FAR), FAR)
