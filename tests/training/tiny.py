from moondog_agents import Settings

TINY = Settings(
    steps=512,
    envs=16,
    rollout=8,
    batch=64,
    layers=(16,),
    evaluations=2,
    curve_games=2,
    final_games=4,
    precision="float32",
)
TINY_SELF_PLAY = {name: getattr(TINY, name) for name in ("steps", "envs", "rollout", "batch", "precision")}
TINY_SELF_PLAY |= {"layers": (16, 16), "evaluations": 2, "curve_games": 2, "final_games": 4}


def last_legal(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
