import gymnasium
import numpy as np
import pygame
import pytest
from gymnasium.wrappers import RecordVideo
from moviepy import VideoFileClip

import moondog
from moondog.drawing import raster
from tests.support.games import gymnasium_id, load
from tests.support.processes import run

VIEWS = {
    "ansi": lambda state, seat: state.to_text(seat),
    "rgb_array": lambda state, seat: raster.to_array(state.to_svg(seat)),
}


@pytest.mark.parametrize("mode", VIEWS)
def test_the_table_is_shown_as_the_selected_agent_sees_it(name, mode):
    env = moondog.env(name, render_mode=mode)
    env.reset(seed=0)
    state = env.unwrapped.game_state
    assert np.array_equal(env.render(), VIEWS[mode](state, state.current_player))


def test_a_frame_has_the_pictures_size_and_its_letters():
    svg = load("space_dogsbody").new_state(0).to_svg()
    frame = raster.to_array(svg)
    assert frame.dtype == np.uint8
    assert f'width="{frame.shape[1]}" height="{frame.shape[0]}"' in svg.splitlines()[0]
    assert frame.shape[2] == 3
    wordless = "\n".join(line for line in svg.splitlines() if not line.startswith("<text"))
    assert (frame != raster.to_array(wordless)).any(axis=2).mean() > 0.01


def test_vector_environments_give_a_frame_for_each_learner():
    vector = gymnasium.make_vec(gymnasium_id("space_dogsbody"), num_envs=2, render_mode="rgb_array", seat=1)
    for_sb3 = moondog.sb3_vec_env("space_dogsbody", 2, seed=4, seat=1, render_mode="rgb_array")
    single = gymnasium.make(gymnasium_id("space_dogsbody"), seat=1)
    vector.reset(seed=4)
    for_sb3.reset()
    single.reset(seed=5)
    expected = raster.to_array(single.unwrapped.game_state.to_svg(1))
    for first, second in (vector.render(), for_sb3.get_images()):
        assert np.array_equal(second, expected)
        assert not np.array_equal(first, expected)


def test_the_human_mode_keeps_a_window_up_to_date_until_it_is_closed():
    env = gymnasium.make(gymnasium_id("space_dogsbody"), render_mode="human")
    _, info = env.reset(seed=0)
    before = pygame.surfarray.array3d(pygame.display.get_surface())
    env.step(info["action_mask"].argmax())
    assert (pygame.surfarray.array3d(pygame.display.get_surface()) != before).any()
    assert env.render() is None
    env.close()
    assert not pygame.display.get_init()


def test_record_video(name, tmp_path):
    env = gymnasium.make(gymnasium_id(name), render_mode="rgb_array")
    env = RecordVideo(env, str(tmp_path / "videos"), episode_trigger=lambda episode: True)
    _, info = env.reset(seed=0)
    for _ in range(2):
        *_, info = env.step(info["action_mask"].argmax())
    last = env.unwrapped.render()
    env.close()
    (path,) = (tmp_path / "videos").glob("*.mp4")
    with VideoFileClip(path) as clip:
        frames = list(clip.iter_frames())
    assert len(frames) == 3
    assert np.abs(frames[-1].astype(int) - last).mean() < 5  # the codec is lossy


def test_without_the_extra_there_is_still_svg_and_pixels_name_the_extra():
    out, _ = run("""
        import sys
        sys.modules.update(resvg_py=None, pygame=None, PIL=None)
        import gymnasium, moondog
        print(moondog.load("space_dogsbody").new_state(0).to_svg()[:4])
        env = gymnasium.make("moondog/SpaceDogsbody-v0", render_mode="rgb_array")  # as SB3's make_vec_env does
        env.step(env.reset(seed=0)[1]["action_mask"].argmax())
        print("stepped")
        try:
            env.render()
        except ImportError as error:
            print(error)
    """)
    assert out.startswith("<svg\nstepped")
    assert 'pip install ".[render]"' in out
