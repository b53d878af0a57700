"""What the readings do that no source has an example for. Each case was worked out from the reading's meaning."""

import pytest

import tablesdsl
from tablesdsl._checks.examples import try_example

CASES = {
    "acey-deucey:doubles=with_underside": """white has 1 on 1, 14 on 24 black has 15 on 2 white throws 6-6 expect black throws next
        white throws 2-2 white plays 1/3 3/5 5/7 7/9 expect moves 9/14
        white has 15 in hand white throws 1-1 expect white throws next expect where pips to go = 375 - 28""",
    "acey-deucey:bonus_needs=any_number": """white has 1 on 1, 14 on 24 black has 2 on 3, 2 on 4, 2 on 14, 9 on 23
        white throws 2-1 white plays 1/2 naming 6 expect only 2/8 expect white throws next""",
    "acey-deucey:named_doublet=most_playable": """white has 1 on 1, 14 on 24
        black has 2 on 5, 2 on 8, 2 on 10, 2 on 14, 7 on 23
        white throws 2-1 white plays 1/2 2/4 expect moves naming 3 naming 5""",
    "acey-deucey:hit_men_enter=any_time": """black has 1 on 3, 14 in hand white is to play 3 expect black has 15 in hand""",
    "baralie:six_order=last": """white throws 2-1 expect moves 12/13 12/14
        black throws 1-1 black plays 10/11 expect only 11/17""",
    "cab-e-quinal:hit_piece=restarts": """black has 14 on 5, 1 on 9 white is to play 3 expect black has 15 on 5
        white has 14 on 6, 1 on 8 black has 15 on 5 black is to play 3 expect white has 15 on 6""",
    "doblet:stage_change=next_throw": """white has 2 on 1, 2 on 2, 1 on 3, 1 raised on 3, 2 on each of points 4..6
        white throws 6-3-3 expect every result { white has 2 on each of points 1..6 where enemy raised pieces = 4 }""",
    "doblet:passed_dice=same_stage": """white has 2 on 1, 10 off white throws 6-5-1 expect only 1/off""",
    "doblet:bearing_die=higher_allowed": """white has 1 on 1, 1 on 3, 10 off white is to play 5 expect moves 3/off""",
    "dubblets:double_pieces=free_choice": """white throws 1-1 expect 18 results""",
    "dubblets:passed_dice=both_stages": """white has 2 on 1, 13 off white throws 6-1 expect only 1/off 19/19""",
    "fevga:release_timing=next_turn": """white has 14 on 1, 1 on 10 white throws 5-4 expect only 10/15 15/19""",
    "fevga:ban_timing=every_move": """white has 10 on 1, 1 on each of points 2..5, 1 on 14
        white throws 5-4 expect illegal 1/6 expect legal 5/9 1/6""",
    "fevga": """white has 9 on 1, 1 on each of points 14..19 black has 15 on 13
        white throws 2-1 expect no result { where holds(steps 14..19, 1) }""",
    "garanguet:closed_points=shared": """black has 2 on 4, 13 on 24 white is to play 3
        expect every result { white has 14 on 1, 1 on 4 black has 2 on 4, 13 on 24 }""",
    "jacquet:contact=hit": """white has 14 on 1, 1 on the bar white throws 4-2 expect only bar/4 4/6""",
    "jacquet:postillon=no_stacking": """white has 14 on 1, 1 on 4 white is to play 3 expect moves 4/7""",
    "jacquet:six_in_a_row=after_last_two": """white has 9 on 1, 1 on each of points 2..5, 2 on 20
        white throws 5-1 expect illegal 1/6 20/21 expect legal 1/6 6/7""",
    "julbahar:blocked_bonus=total_block": """white has 1 on 10, 1 on 20, 13 on 22 black has 13 on 2, 1 on 15, 1 on 16
        white throws 6-6 expect black's bonus is 0""",
    "julbahar:doubles=run_to_six": """white has 1 on 1, 14 off black has 1 on 24, 1 on 21, 13 off white's throws_made is 3
        white throws 5-5 white plays 1/6 6/11 11/16 expect moves 24/19""",
    "kiz-tavlasi:doublet_bearing_off=two_men": """white has 3 on 19, 12 off white throws 6-6 expect white has 1 on 19, 14 off""",
    "kiz-tavlasi:unusable_number=opponent_plays": """white has 3 on 19, 12 off white throws 5-5 expect only 5/5 5/5""",
    "kotra:entry=after_pile": """white has 1 on the bar, 14 on 1 white throws 6-1 expect moves bar/7 bar/2""",
    "lange-puff:lower_die=must_be_included": """black has 13 in hand, 2 on 2 white throws 5-2 expect no move
        white has 1 in hand, 14 on 24 white throws 5-2 expect only hand/5 5/7""",
    "lange-puff:first_doublet_of=the_game": """white throws 1-1 white plays hand/1 hand/1 decline
        then black throws 3-3 expect legal hand/3 hand/3 hand/3 hand/3 expect black throws next""",
    "lange-puff:extra_throw=if_all_played": """white's had_doublet is 1 white throws 1-1 white plays hand/1 hand/1 hand/1 hand/1
        expect no result { white throws next where own pieces on step 6 < 4 } expect some result { white throws next }""",
    "long-nardy:wall_timing=every_move": """white has 9 on 1, 1 on each of points 2..5, 1 on 8, 1 on 9
        white throws 5-2 expect illegal 1/6 expect legal 5/7 1/6""",
    "long-nardy:wall_measured_on=ring": """white has 9 on 1, 1 on each of points 10..14, 1 on 9 black has 15 on 20
        white is to play 5 expect illegal 1/6 expect legal 14/19""",
    "long-nardy:last_throw=equalising": """white has 1 on 24, 14 off black has 1 on 7, 14 off white's began is 1
        white throws 2-1 then black throws 2-1 expect white wins 1 white throws 2-1 then black throws 6-1 expect draw
        black throws 6-1 expect black wins""",
    "ludus-anglicorum:third_die=opponent_names": """white throws 6-5 black plays naming 1 expect moves 1/7 1/6 1/2""",
    "ludus-anglicorum:special_wins=shut_out": """white has 2 on each of points 2..7, 3 on 20 black has 1 on 8, 14 on 1
        white is to play 1 white plays 20/21 expect white wins 2 by lurching""",
    "ludus-lombardorum:entry_on_stack=allowed": """white has 1 on the bar, 13 on 1, 1 on 3 white throws 3-1 expect moves bar/1""",
    "pareia-de-entrada:dice=three,repeat_on=any_pair": """white throws 5-2-2 expect white throws next
        white throws 5-3-2 expect black throws next""",
    "pareia-de-entrada:entry=hit_first": """white has 1 on the bar, 1 on 3, 13 in hand white throws 6-1 expect moves bar/6 bar/1
        white plays bar/6 expect moves hand/1 3/4 6/7""",
    "paumecary:team_size=2": """white throws 2-1 then white throws 3-3 then white throws 2-1 expect black throws next""",
    "paumecary:score=slaps": """white has 15 off black has 1 on 2, 1 on 3, 1 on 4, 12 off
        white throws 3-2 then black throws 4-1 expect white wins 2""",
    "piprjall:run_obligation=move_by_move": """white throws 3-3 white plays 1/4 1/4 expect moves 1/3 4/6""",
    "plakoto": """white has 1 pinned on 1, 14 on 20 black has 1 on 1, 13 on 5, 1 on 24
        white is to play 4 expect draw by both_mothers""",
    "portes:hit_and_run=barred_at_home": """white has 1 on 17, 2 on 22, 12 on 24 black has 1 on 20, 14 on 2
        white throws 3-2 expect illegal 17/20* 20/22 expect legal 17/19 19/22
        white throws 3-1 expect legal 17/20* 20/21
        white has 1 on 18, 1 on 19, 2 on 22, 11 on 24 black has 1 on 20, 1 on 21, 13 on 2
        white throws 2-2 expect illegal 18/20* 19/21* 20/22 expect legal 18/20* 19/21* 21/23""",
    "quinze-tablas:prime=no_room": """white has 2 on each of points 19..24, 1 on 8, 2 on 1 black has 1 on 9, 14 off
        white is to play 1 white plays 8/9* expect white wins by prime""",
    "schuster:closed_points=hit_all": """black has 3 on 4, 12 on 24 white is to play 3 expect black has 3 on the bar, 12 on 24""",
    "schuster:safe_lone_man=shares": """white has 14 on 1, 1 on 10 black has 1 on 15, 14 on 24
        white is to play 5 white plays 10/15 expect black has 1 on 15, 14 on 24""",
    "ssang-ryouk:total_move=jump": """white has 1 on 1, 14 on 24 black has 1 on 7, 2 on 6, 12 on 2 white throws 6-5
        expect every result { white has 1 on 12, 14 on 24 black has 1 on 7, 2 on 6, 12 on 2 }""",
    "svensk-bradspel:bursting=long_wall,jan=wins,scoring=graded": """white has 14 on 1, 1 on 9
        black has 2 on each of points 13..18, 3 on 24 white is to play 5 white plays 9/14* expect white wins 6 by jan""",
    "svensk-bradspel": """white has 13 on 1, 1 on 6, 1 on 8 white throws 5-4 expect illegal 1/6 expect legal 8/12 1/6""",
    "tables-rabattues:last_stage=none": """white has 2 on 19, 2 on 24, 11 off white throws 2-2 expect white wins""",
    "tabula-zeno:second_half_gate=all_entered": """white has 1 on 10, 14 in hand white is to play 3 expect moves hand/3""",
    "ticktack:missed_win=why_not": """white has 13 on 1, 2 on 7 black has 14 on 24, 1 on 16
        white throws 5-4 white plays 1/6 1/5 expect black wins 1 by why_not
        white has 11 on 1, 1 on 8, 1 on 10, 2 on 12 black has 15 on 24
        white throws 5-3 white plays 1/6 1/4 expect black wins 2 by why_not""",
    "tokkadille": """white has 12 on 1, 1 on 11, 2 on 12 white throws 5-3 expect legal 12/17 12/15
        expect illegal 12/17 1/4 expect illegal 11/16 white throws 5-1 expect illegal 12/17 expect legal 11/12 1/6
        white has 1 on 24, 14 off black has 15 on 2 white throws 2-1
        expect every result { each player has all on step 1 white's tally is 2 black throws next }""",
    "tokkadille:crossing=always_pairs": """white has 12 on 1, 1 on 11, 2 on 20 white throws 5-3 expect illegal 11/16""",
    "tsun-ki": """white has 1 on 3, 15 off white throws 4-3 expect only 3/10 white throws 2-2 expect only 3/7
        white has 1 on 3, 1 on 16, 14 off white throws 1-1 expect only 3/off or 16/off
        white throws 2-2 expect only 3/5 or 16/off with 2 or 3/7 16/off""",
    "tsun-ki:finish=exact": """white has 1 on 15, 15 off white throws 6-4 expect no move white throws 6-3 expect white wins""",
    "verquere:jan=double_loss": """white has 14 on 1, 1 on 15 black has 9 on 13, 1 on 14, 1 on each of points 16..18,
        1 on the bar, 1 on 20 white is to play 5 white plays 15/20* expect white wins 2 by jan""",
    "xii-scripta:added_dice=jump": """black has 9 in hand, 2 on 1, 2 on 2, 2 on 3 white throws 3-2-1
        expect some result { white has 14 in hand, 1 on 6 } expect no result { where own passing pieces > 0 }""",
    "yahoudieh:phase_change=next_throw": """white has 2 on 19, 1 lowered on 19, 3 on 20, 3 on 21, 2 on each of points 22..24
        white throws 6-1 expect only 19/19""",
}


@pytest.mark.parametrize("variant", CASES)
def test_the_reading_plays_as_it_says(variant):
    example = tablesdsl.parse(f'example "" {{ {CASES[variant]} }}')._document.statements[0]
    assert [str(unmet) for unmet in try_example(example, tablesdsl.load(variant))] == []
