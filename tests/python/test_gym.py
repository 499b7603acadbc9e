"""The Gymnasium environment. `.ci/python` runs these on the package as pip installs it."""
import heatsoak
import numpy
import pytest
from gymnasium.utils.env_checker import check_env
from heatsoak.gym import Environment

POD = {"duration": 3, "pods": {"main": {"count": 2, "rack": {"nodes": 4}, "sensor": {"noise": "0.1 K"}}}}


def environment(**changes):
    return Environment(POD, **{"inputs": {"pods.main[1].gpu.load": (0.5, 1)},
                               "observations": ["pod_it_power", "pod_supply_excess"],
                               "reward": lambda simulation: -simulation.read("it_power")[0], **changes})


@pytest.mark.filterwarnings("error")
def test_it_passes_gymnasiums_checker():
    check_env(environment(), skip_render_check=True)


def test_actions_rewards_and_the_ends_of_an_episode():
    env = environment(step=1.5, terminate=lambda simulation: simulation.read("it_power")[0] < 6500)
    env.reset(seed=1)
    observation, reward, *ends, _ = env.step(numpy.float32([0]))
    assert list(observation[:2]) == [4000, 3000] and reward == pytest.approx(-7000) and ends == [False, False]
    assert env.step(numpy.float32([-1]))[2:4] == (True, True)
    with pytest.raises(heatsoak.BadInput, match="must be a number"):
        env.step(numpy.float32([numpy.nan]))
    with pytest.raises(heatsoak.BadInput, match="out of range"):
        environment(inputs={"pods.main.gpu.load": (0, 3)})


def test_a_power_is_observed_as_its_mean_over_the_step():
    job = {"jobs.j.on": "pods.main", "jobs.j.step": 2, "jobs.j.compute_fraction": 0.75, "jobs.j.comm_power": 0.2}
    env = environment(step=2, set=job, inputs={"pods.main.cdu.supply": (30, 31)}, means=["it_power"],
                      reward=lambda simulation: simulation.mean("it_power")[0])
    env.reset()
    observation, reward, *_ = env.step(numpy.float32([0]))
    assert (observation[0], reward) == pytest.approx((3200, 6400))


def test_what_would_be_ignored_is_refused():
    with pytest.raises(heatsoak.BadInput, match="has no loop_flow"):
        environment(observations=["loop_flow"])
    for options, words in ({"seed": 1}, "allowed: set"), ({"set": {"pods.main.count": 3}}, "how many values"):
        with pytest.raises(heatsoak.BadInput, match=words):
            environment().reset(options=options)
