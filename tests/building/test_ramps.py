import math

import pytest
from pytest import approx

from tests.building.stair_builder import Works, bar, polar, values, wedge


def run(x0, x1, y0, y1, z0, z1):
    return wedge([(x0, y0, z0), (x1, y0, z1), (x1, y1, z1), (x0, y1, z0)])


@pytest.mark.parametrize("place", [{}, {"turn": 217.0, "shift": (690_000.0, 5_400_000.0)}])
def test_a_switchback_in_one_body_has_two_runs_and_a_landing(tmp_path, place):
    works = Works(**place)
    parts = [
        run(0, 6, 0, 1.2, 0, 0.5),
        run(6, 7.5, 0, 2.4, 0.5, 0.5),
        run(6, 2, 1.2, 2.4, 0.5, 0.7),
    ]
    works.faceted("IfcRamp", "ramp", parts)
    found = works.measure(tmp_path)
    assert values(found, "ramp", "ramp.slope") == [0.05, 0.0833]
    assert values(found, "ramp", "ramp.length") == [4, 6]
    assert values(found, "ramp", "ramp.width") == [1.2]
    assert values(found, "ramp", "landing.length") == [1.5]


def test_a_sideways_fall_is_not_part_of_the_slope(tmp_path):
    works = Works(turn=30.0)
    works.faceted("IfcRamp", "ramp", [wedge([(0, 0, 0), (8, 0, 0.2), (8, 1, 0.24), (0, 1, 0.04)])])
    found = works.measure(tmp_path)
    assert values(found, "ramp", "ramp.slope") == [0.025]
    assert values(found, "ramp", "ramp.cross_slope") == [0.04]


def test_kerbs_narrow_a_ramp_and_its_own_rail_is_a_handrail(tmp_path):
    works = Works()
    kerbs = [run(0, 6, y, y + 0.1, 0.1, 0.6) for y in (0, 1.4)]
    rail = bar((0, 0.05, 0.88), (6, 0.05, 1.38), 0.02)
    works.faceted("IfcRamp", "ramp", [run(0, 6, 0, 1.5, 0, 0.5), *kerbs, rail])
    found = works.measure(tmp_path)
    assert values(found, "ramp", "ramp.width") == [1.3]
    assert values(found, "ramp", "ramp.handrail_sides") == [1]
    assert found.ends("ramp", "handrail.height") == approx((0.9, 0.9), abs=0.001)
    assert found["ramp"].traits["on_ramp"]


def test_a_change_of_slope_within_a_run_gives_both(tmp_path):
    works = Works()
    works.faceted("IfcRamp", "ramp", [run(0, 2, 0, 3, 0, 0.1), run(2, 6, 0, 3, 0.1, 0.7)])
    found = works.measure(tmp_path)
    assert values(found, "ramp", "ramp.slope") == [0.05, 0.15]
    assert found.ends("ramp", "ramp.rise") == approx((0.7, 0.7), abs=0.001)


def test_a_curved_ramp_is_steeper_on_the_inside(tmp_path):
    works, solids = Works(), []
    for step in range(18):
        inner, outer, far_outer, far_inner = (
            (*polar(radius, 5 * n), n * 0.04)
            for radius, n in ((5, step), (7, step), (7, step + 1), (5, step + 1))
        )
        solids += [wedge([inner, outer, far_outer]), wedge([inner, far_outer, far_inner])]
    works.faceted("IfcRamp", "ramp", solids)
    found = works.measure(tmp_path)
    slopes = tuple(0.72 / (radius * math.pi / 2) for radius in (7, 5))
    assert found.ends("ramp", "ramp.slope") == approx(slopes, rel=0.02)
    assert found.ends("ramp", "ramp.width") == approx((2, 2), abs=0.02)
    assert "ramp.cross_slope" in found["ramp"].gaps


def test_a_level_ramp_is_listed_with_the_reason(tmp_path):
    works = Works()
    works.block("IfcRamp", "ramp", (0, 0, 4, 1), 0, 0.2)
    assert works.measure(tmp_path)["ramp"].gaps["ramp.slope"] == "its shape has no slope"


def test_a_slab_is_a_ramp_only_if_named_and_shaped_as_one(tmp_path):
    works = Works()
    works.faceted("IfcSlab", "Zufahrtsrampe", [run(0, 6, 0, 3, 0, 0.9)])
    works.faceted("IfcSlab", "canopy", [run(0, 6, 5, 8, 3, 3.9)])
    works.block("IfcSlab", "ramp apron", (-3, 0, 0, 3), -0.2, 0)
    found = works.measure(tmp_path)
    assert values(found, "Zufahrtsrampe", "ramp.slope") == [0.15]
    assert "ramp" not in found["canopy"].kinds + found["ramp apron"].kinds
