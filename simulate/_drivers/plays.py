"""Lists the distinct results of a throw, in the order in which the reference engine finds them."""

from __future__ import annotations

from simulate._drivers.chance import mix
from simulate._drivers.desk import (
    FRAME_BYTES,
    GIVE_UP,
    NO_RULE,
    OUT_OF_ROOM,
    OVER,
    PLAY,
    Desk,
    Search,
    copy_state,
    frame_at,
    give_up,
    has_fault,
    hash_state,
    head,
    same_from,
    set_fault,
)
from simulate._drivers.legality import is_filtered, keep_legal, next_action, open_frame
from simulate._drivers.primitives import call, inlined, native, plus, words
from tablesdsl._limits import LEG

_LINE = (1 << 32) - 1  # in a slot, in place of a node: the key is that of a line of moves


@inlined
def result_at(d: Desk, s: Search, index: int) -> int:
    node: int = words(s.results)[index]
    return s.nodes + node * d.size


@native
def list_plays(d: Desk, s: Search, state: int) -> int:
    """How many results there are; 0 only after a fault.

    Most throws can be played out whatever the first move, and then the duties strike nothing. So the plays
    are first listed in haste, without them, until one is met that they would have something to say about.
    """
    in_haste = d.stop_cost != 0 and head(state).left <= LEG
    while True:
        count = _explore(d, s, state, in_haste)
        if count >= 0:
            return 0 if has_fault(d) else count
        in_haste = False


@inlined
def _is_new(d: Desk, s: Search, key: int, node: int) -> bool:
    """Remembers a node's state, or a line, and says whether this is the first time."""
    index = key
    while True:
        slot = words(s.seen + (index & d.slot_mask) * 16)
        if slot[1] >> 32 != s.generation:
            slot[0], slot[1] = key, s.generation << 32 | node
            s.filled += 1
            return True
        if slot[0] == key:
            other = slot[1] & _LINE
            if node == _LINE or (
                other < node and same_from(d, s.nodes + node * d.size, s.nodes + other * d.size, 0)
            ):
                return False
        index = plus(index, 1)


@inlined
def _explore(d: Desk, s: Search, start: int, in_haste: bool) -> int:
    """Depth first. Returns -1 if it was in haste and must not be."""
    s.generation, s.filled = s.generation + 1, 0
    copy_state(d, s.nodes, start)
    root, decider = head(s.nodes), head(start).decider
    node, depth, found, parent, action, key = 0, -1, 0, 0, 0, 0
    while True:
        state, entries = s.nodes + node * d.size, s.entries + (depth + 1) * d.list_bytes
        h, weight, give_ups = head(state), 0, 0
        # Where moves commute, lines are compared in place of the states that are not results.
        is_compared = h.left != 0 and node != 0 and not d.moves_commute
        is_new = not is_compared or _is_new(d, s, hash_state(d, state), node)
        while is_new and h.phase == PLAY and h.decider == decider:
            if h.left:
                weight = call(d.list, state, entries, 0, 0)
                if weight and not in_haste and is_filtered(d, state, entries):
                    weight = keep_legal(d, state, entries, weight, NO_RULE)
                if weight:
                    break
            if in_haste and node and (h.left or d.has_bans) and call(d.stop_cost, state, NO_RULE, 0, 0):
                return -1
            give_up(d, state)
            give_ups += 1
        if root.left > LEG and node and (h.group != root.group or h.moves - root.moves == LEG):
            weight = 0
        if is_new and node and (give_ups if is_compared else weight == 0):
            is_new = _is_new(d, s, hash_state(d, state), node)
        if is_new:
            link = words(s.links + 16 * node)
            link[0], link[1] = parent, give_ups << 32 | action
            if weight:
                depth += 1
                frame = frame_at(s.frames + depth * FRAME_BYTES)
                open_frame(frame, entries, weight)
                frame.node, frame.key = node, key
            else:
                words(s.results)[found] = node
                found += 1
            node += 1
        if node >= d.capacity or 2 * s.filled > d.slot_mask:
            set_fault(d, OUT_OF_ROOM)
        while True:
            if depth < 0 or has_fault(d):
                return found
            frame = frame_at(s.frames + depth * FRAME_BYTES)
            action, parent = next_action(frame), frame.node
            if action < 0:
                depth -= 1
                continue
            key = plus(frame.key, mix(action + 1))
            if depth == 0 or not d.moves_commute or _is_new(d, s, key, _LINE):
                break
        state = s.nodes + node * d.size
        copy_state(d, state, s.nodes + parent * d.size)
        call(d.apply, state, d.notes, action, 1)
        if (
            head(state).phase == OVER
            and in_haste
            and (head(s.nodes + parent * d.size).left > 1 or d.has_bans)
        ):
            return -1


@native
def trace_line(d: Desk, s: Search, index: int) -> int:
    """Writes the actions that lead to a result into `d.line`, the last first, and returns how many."""
    node, length = words(s.results)[index], 0
    while True:
        link = words(s.links + 16 * node)
        for _ in range(link[1] >> 32):
            words(d.line)[length] = GIVE_UP
            length += 1
        if node == 0:
            return length
        words(d.line)[length] = link[1] & _LINE
        node, length = link[0], length + 1
