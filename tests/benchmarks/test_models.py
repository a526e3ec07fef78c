"""The comparison of dumps must ignore ids, and nothing else."""

import copy

import pytest

from benchmarks.harness.models import difference


def instance(identifier, name, **relations):
    return {"id": identifier, "type": "T", "attributes": {"name": name}, "relations": relations}


def model(a=0, b=1, c=2, d=3):
    return {
        "variables": {"top": [{"$ref": a}, {"$ref": b}], "port": 1},
        "instances": [
            instance(a, "a", next=[c, d]),
            instance(b, "b", next=[d]),
            instance(c, "twin"),
            instance(d, "twin"),
        ],
    }


def test_ids_do_not_matter():
    other = model(9, 7, 5, 6)
    other["instances"].reverse()
    assert difference(model(), other) is None


@pytest.mark.parametrize(
    "change",
    [
        lambda m: m["variables"].update(port=1.0),
        lambda m: m["variables"].update(port=True),
        lambda m: m["variables"]["top"].reverse(),
        lambda m: m["instances"][0]["relations"]["next"].reverse(),
        lambda m: m["instances"].append(instance(4, "twin")),
        lambda m: m["instances"][2].update(type="U"),
        lambda m: m["instances"][2]["attributes"].update(name="other"),
        lambda m: m["instances"][0]["relations"]["next"].pop(),
        lambda m: m["instances"][1].update(relations={"previous": [3]}),
        lambda m: m["instances"][1].update(relations={"next": [0]}),
    ],
)
def test_any_other_change_shows(change):
    changed = model()
    change(changed)
    assert difference(model(), changed)
    assert difference(changed, model())


def test_sharing_a_member_differs_from_having_equal_ones():
    apart = model()
    apart["instances"][0]["relations"]["next"] = [2]
    shared = copy.deepcopy(apart)
    shared["instances"][1]["relations"]["next"] = [2]
    assert difference(apart, shared)


def test_a_difference_far_along_identical_instances_shows():
    def two_paths(first_length):
        links = {i: [i + 1] for i in range(19) if i + 1 != first_length}
        return {
            "variables": {},
            "instances": [instance(i, "same", next=links.get(i, [])) for i in range(20)],
        }

    assert difference(two_paths(9), two_paths(11)) is None
    assert difference(two_paths(9), two_paths(10))
