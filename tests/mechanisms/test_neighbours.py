"""The map of words against ietools, and what overlaps do to YY and YZ."""

import numpy as np
import pytest
from playwright.sync_api import expect

import ietools as ie

SEEN = 6
ARRANGEMENTS = ("No overlap", "Different neighbours", "Same neighbour")
MAPS = """({mechanism: m}, [seeds, names]) => seeds.map((seed) => {
  m.networks = m.train(seed);
  return names.map((name) => Object.assign(m, {unseen: Neighbours.arrangement(name)}).ratings());
})"""


def words(codes):
    return np.array([[first, second] for first in codes for second in codes])


def test_the_map_is_that_of_networks_trained_by_ietools(show):
    starts, settings, codes, ratings = show("neighbours").evaluate(
        """({mechanism: m}) =>
        [m.newborn(0).map((n) => [...n.weights]), Neighbours.TRAINING, m.codes(), m.ratings()]"""
    )
    width, steps = settings["width"], settings["steps"]
    learner = ie.MLP((width,), learning_rate=settings["rate"], epochs=steps, dtype="float64")
    maps = []
    for start in starts:
        first, bias, second, last = np.split(start, np.cumsum([16 * width, width, width]))
        weights = [first.reshape(16, width).T, bias, second[None], last]
        trained = learner(words(np.eye(8)[:SEEN]), np.eye(SEEN).ravel(), weights=weights)
        maps.append(trained(words(codes)).reshape(8, 8))
    assert np.abs(np.mean(maps, axis=0) - ratings).max() < 1e-8


def test_a_code_has_length_one_and_borrows_more_from_nearer_letters(show):
    targets = np.random.default_rng(0).uniform(-1.1, 1.1, (200, 2)).tolist()
    seen, found = show("neighbours").evaluate(
        """({mechanism: m}, targets) =>
        [m.seen, targets.map((to) => (m.move(0, to), [m.unseen[0], m.codes()]))]""",
        targets,
    )
    for place, codes in found:
        distances = np.linalg.norm(np.subtract(seen, place), axis=1)
        wanted = np.array([*7 * np.maximum(0, 1 - distances / 0.78), 1, 0])
        assert codes[SEEN] == pytest.approx(wanted / np.linalg.norm(wanted))
        assert np.array_equal(codes[:SEEN], np.eye(8)[:SEEN])


def test_only_different_neighbours_set_yy_apart_from_yz_whatever_the_seed(show):
    maps = np.array(show("neighbours").evaluate(MAPS, [list(range(20)), ARRANGEMENTS]))
    assert np.abs(maps[..., :SEEN, :SEEN] - np.eye(SEEN)).max() < 0.1
    none, different, same = maps[..., SEEN:, SEEN:].transpose(1, 0, 2, 3)
    assert np.abs(different - np.eye(2)).max() < 0.3
    assert same.min() > 0.7
    gaps = none[:, 0, 0] - none[:, 0, 1]  # zero in law, but not in a sample of eight networks
    assert abs(gaps.mean()) < 3 * gaps.std(ddof=1) / np.sqrt(len(gaps)) < 0.1


@pytest.mark.parametrize(
    ("name", "yy", "yz"),
    [
        ("No overlap", "0.35", "0.27"),
        ("Different neighbours", "0.88", "0.00"),
        ("Same neighbour", "0.91", "0.87"),
    ],
)
def test_each_button_shows_its_ratings(show, name, yy, yz):
    figure = show("neighbours", reduced_motion="reduce")
    figure.get_by_role("button", name=name).click()
    expect(figure.get_by_role("button", pressed=True)).to_have_text(name)
    expect(figure.locator("svg").last).to_contain_text(f"YY{yy}YZ{yz}")
    ratings = figure.evaluate("({mechanism: m}) => m.ratings()")
    assert [f"{rating:.2f}" for rating in ratings[SEEN][SEEN:]] == [yy, yz]
    said = figure.get_by_role("status").inner_text()
    assert yy in said and yz in said
