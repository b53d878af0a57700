"""Which candidates the duties and bans leave legal: those that begin a play of the least cost."""

from __future__ import annotations

from simulate._drivers.chance import mix
from simulate._drivers.desk import (
    FRAME_BYTES,
    Desk,
    Frame,
    copy_state,
    desk_at,
    entry_at,
    frame_at,
    has_fault,
    hash_state,
    head,
    must_stop,
)
from simulate._drivers.primitives import call, count_bits, inlined, lowest_bit, native, words
from tablesdsl._native.layout import ENTRY_BYTES, RULE_SHIFT, WEIGHT_SHIFT
from tablesdsl._reference.state import NAMING
from tablesdsl._reference.turns import FORBIDDEN

ACTION = (1 << WEIGHT_SHIFT) - 1
_NO_PLAY = 2 * FORBIDDEN
_WORTH_CACHING = 2  # numbers left


@inlined
def rule_of(action: int) -> int:
    return action >> RULE_SHIFT & 255


@inlined
def open_frame(frame: Frame, entries: int, weight: int) -> None:
    frame.entry, frame.sources, frame.weight = entries, entry_at(entries).sources, weight


@inlined
def next_action(frame: Frame) -> int:
    """The next action of a frame's list, or -1 at its end."""
    if frame.sources == 0:
        if entry_at(frame.entry).total == frame.weight:
            return -1
        frame.entry += ENTRY_BYTES
        frame.sources = entry_at(frame.entry).sources
    source = lowest_bit(frame.sources)
    frame.sources &= frame.sources - 1
    return entry_at(frame.entry).action & ACTION | source


@inlined
def _open_probe(d: Desk, depth: int, ignored: int) -> None:
    """Sets a frame to try the actions of its state, or to the cost if that is already known."""
    state, entries = d.probes + depth * d.size, d.probe_entries + depth * d.list_bytes
    frame = frame_at(d.probe_frames + depth * FRAME_BYTES)
    frame.weight = frame.skipped = frame.key = 0
    if head(state).left >= _WORTH_CACHING:
        key = (hash_state(d, state) ^ mix(ignored)) | 1
        slot = words(d.costs + (key >> 1 & d.slot_mask) * 16)
        if slot[0] == key:
            frame.least = slot[1]
            return
        frame.key = key
    while True:
        weight = call(d.list, state, entries, 0, 0) if head(state).left else 0
        skipped = call(d.skip, state, ignored, 0, 0) if weight == 0 and d.skip else -1
        if skipped < 0:
            break
        frame.skipped += skipped
    if weight and (rule_of(entry_at(entries).action) == NAMING or (head(state).left == 1 and not d.has_bans)):
        frame.least = 0
    else:
        frame.least = call(d.stop_cost, state, ignored, 0, 0) if weight == 0 or d.has_bans else _NO_PLAY
        open_frame(frame, entries, weight)


def cost_after(desk: int, state: int, action: int, ignored: int) -> int:
    """The cost of the best play that begins with an action. Endings are not judged on the way."""
    d, depth, visits = desk_at(desk), -1, 0
    while True:
        if action >= 0:
            depth, visits = depth + 1, visits + 1
            if must_stop(d, visits):
                return 0
            child = d.probes + depth * d.size
            copy_state(d, child, child - d.size if depth else state)
            call(d.apply, child, d.notes, action, 0)
            _open_probe(d, depth, ignored)
        frame = frame_at(d.probe_frames + depth * FRAME_BYTES)
        action = next_action(frame) if frame.weight and frame.least else -1
        if action < 0:
            cost = frame.least + frame.skipped
            if frame.key and not has_fault(d):
                slot = words(d.costs + (frame.key >> 1 & d.slot_mask) * 16)
                slot[0], slot[1] = frame.key, cost
            if depth == 0:
                return cost
            depth -= 1
            parent = frame_at(d.probe_frames + depth * FRAME_BYTES)
            parent.least = min(parent.least, cost)


@inlined
def is_filtered(d: Desk, state: int, entries: int) -> bool:
    """Whether some of the candidates listed might not be legal."""
    if d.stop_cost == 0 or (head(state).left == 1 and not d.has_bans):
        return False
    return d.naming_is_bound != 0 or rule_of(entry_at(entries).action) != NAMING


def keep_legal(desk: int, state: int, entries: int, weight: int) -> int:
    """Strikes from a list of candidates those that are not legal, and returns the weight of the rest."""
    d = desk_at(desk)
    ignored, is_naming = d.ignored, rule_of(entry_at(entries).action) == NAMING
    least = call(d.stop_cost, state, ignored, 0, 0) if d.has_bans and not is_naming else 2 * _NO_PLAY
    kept, total, read, is_last = entries, 0, entries, False
    while not is_last:
        entry = entry_at(read)
        sources, action, is_last = entry.sources, entry.action, entry.total == weight
        best = 0
        while sources and not has_fault(d):
            cost = call(d.cost_after, desk, state, action & ACTION | lowest_bit(sources), ignored)
            if cost < least:
                least, kept, total, best = cost, entries, 0, 0
            if cost == least:
                best |= sources & -sources
            sources &= sources - 1
        if best:
            total += count_bits(best) * (action >> WEIGHT_SHIFT)
            entry = entry_at(kept)
            entry.sources, entry.action, entry.total = best, action, total
            kept += ENTRY_BYTES
        read += ENTRY_BYTES
    return total if least < FORBIDDEN or is_naming else 0


@inlined
def list_legal(d: Desk, state: int, entries: int) -> int:
    weight = call(d.list, state, entries, 0, 0) if head(state).left else 0
    if weight and is_filtered(d, state, entries):
        return call(d.keep_legal, d.address, state, entries, weight)
    return weight


@native
def sources_listed(entries: int, weight: int, action: int) -> int:
    """The sources that a list has for an action's number and rule."""
    while weight:
        entry = entry_at(entries)
        if (entry.action & ACTION) >> RULE_SHIFT == (action & ACTION) >> RULE_SHIFT:
            return entry.sources
        if entry.total == weight:
            break
        entries += ENTRY_BYTES
    return 0
