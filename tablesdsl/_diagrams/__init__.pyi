from .drawing import Drawing as Drawing
from .positions import (
    outcome_words as outcome_words,
    position_scene as position_scene,
    position_svg as position_svg,
    position_text as position_text,
    status as status,
    throw_words as throw_words,
    unplayed_words as unplayed_words,
)
from .scene import (
    HOLDINGS as HOLDINGS,
    Scene as Scene,
    Stack as Stack,
    board_scene as board_scene,
    describe_stack as describe_stack,
    route_scene as route_scene,
    start_scene as start_scene,
    state_scene as state_scene,
)
from .svg import draw_svg as draw_svg, drawing_of as drawing_of
from .text import draw_text as draw_text
from .wooden import wooden_drawing as wooden_drawing
