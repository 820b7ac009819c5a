"""The window of the `human` render mode. A process has one, so an environment holds nothing that cannot be copied."""

import os

from moondog.drawing import raster
from moondog.extras import needs_extra

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
with needs_extra("render", "a window"):
    import pygame

_SHARE_OF_SCREEN = 0.9
_clock = pygame.time.Clock()


def show(svg: str, per_second: int) -> None:
    image = raster.to_image(svg)
    picture = pygame.image.frombytes(image.tobytes(), image.size, "RGB")
    window = pygame.display.get_surface() or _open(picture.get_rect())
    pygame.event.pump()
    place = picture.get_rect().fit(window.get_rect())
    window.fill("white")
    window.blit(pygame.transform.smoothscale(picture, place.size), place)
    pygame.display.flip()
    _clock.tick(per_second)


def _open(wanted: pygame.Rect) -> pygame.Surface:
    try:
        pygame.display.init()
    except pygame.error as error:
        raise RuntimeError(f"no window can be opened ({error}); use render_mode='rgb_array' or 'ansi'") from None
    screen = pygame.Rect((0, 0), pygame.display.get_desktop_sizes()[0]).scale_by(_SHARE_OF_SCREEN)
    pygame.display.set_caption("Moondog")
    return pygame.display.set_mode(min(wanted.size, wanted.fit(screen).size), pygame.RESIZABLE)


def close() -> None:
    pygame.display.quit()
