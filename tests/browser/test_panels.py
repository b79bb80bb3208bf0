"""The panels' controls, on a flow through time and a mesh with patches."""

import json

import numpy as np
from case import CAMERA, ViewerCase, write_cube
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

LAYERS = "connection.state.layers"
LAST = f"{LAYERS}.at(-1)"
SIZE = (800, 420)
SLICE = {"type": "slice", "color": "heat"}


def write_flow(folder):
    """Heat grows with the time, from none at all."""
    for time in range(3):
        write_cube(
            folder / f"{time}.vti",
            9,
            lambda x, y, z, t=time: {"heat": t * (x + 2), "wind": np.stack([-y, x, 0 * z], -1)},
        )
    steps = "".join(f'<DataSet timestep="{time}" file="{time}.vti"/>' for time in range(3))
    path = folder / "flow.pvd"
    path.write_text(f'<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>')
    return str(path)


def write_parts(folder):
    facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 1\nvertex 1 0 1\nvertex 0 1 1\nendloop\n"
    names = "inlet", "wall_1", "wall_2", "wall_3"
    path = folder / "parts.stl"
    path.write_text("".join(f"solid {name}\n{facet}endfacet\nendsolid {name}\n" for name in names))
    return str(path)


def place_in(page, selector, x, y):
    """Shares of an element's box, as a place of the page."""
    return page.run(
        """const [element, x, y] = arguments;
           element.scrollIntoView({block: 'center'});
           const [box, picture] = [element, viewport.canvas].map(it => it.getBoundingClientRect());
           return [box.x - picture.x + x * box.width, box.y - picture.y + y * box.height];""",
        page.find(selector),
        x,
        y,
    )


def offered(page):
    page.click("#add")
    page.find("#add-surface")
    types = page.get(
        "[...document.querySelectorAll('#add-menu .item:not([hidden])')].map(it => it.id)"
    )
    page.click("#add")
    return {name.removeprefix("add-") for name in types}


class Panels(ViewerCase):
    @classmethod
    def write_scene(cls):
        cls.parts = {"type": "surface", "data": write_parts(cls.folder)}
        return {"data": write_flow(cls.folder), "layers": [cls.parts, SLICE]}

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.page = cls.open_for_all(size=SIZE)
        cls.page.run("viewport.setCamera(arguments[0])", CAMERA)

    def tearDown(self):
        self.assertEqual(self.page.errors(), [])
        self.assertEqual(self.page.get("errors.textContent"), "")

    def open_with(self, layer, time=2):
        page = self.page
        page.request(type="edit", set={"layers": [self.parts, layer], "time": time})
        page.wait("connection.state.finished")
        return page

    def expect(self, page, key, value):
        """Waits until the last layer's key has that value."""
        text = json.dumps(value, separators=(",", ":"))
        page.wait(f"JSON.stringify({LAST}.layer.{key} ?? null) === arguments[0]", text)

    def test_each_type_that_suits_the_data_can_be_added_and_undone(self):
        page = self.open_with(SLICE)
        self.assertIn("streamlines", offered(page))
        page.click(".layer[data-type=surface] .name")
        self.assertEqual(offered(page), {"surface", "slice", "clip"})
        page.click("#add")
        Select(page.find("#add-data")).select_by_visible_text("flow.pvd")
        page.click("#add")
        types = offered(page)
        self.assertEqual(len(types), 10)
        page.resize((SIZE[0], 100))  # Pictures take most of the time, and none is looked at.
        self.addCleanup(page.resize, SIZE)
        for name in sorted(types):
            page.run(f"document.querySelector('#add-{name}').click()")
            page.wait(f"{LAYERS}.length === 3 && {LAST}.chosen.type === '{name}'")
            page.wait(f"{LAST}.completeness === 'full' && !undo.disabled")
            page.run("undo.click()")
            page.wait(f"{LAYERS}.length === 2")

    def test_typing_outlasts_the_edits_of_others_and_colours_go_back_to_automatic(self):
        page = self.open_with(SLICE)
        box = page.find("#layer-range-high")
        box.send_keys(Keys.CONTROL, "a", Keys.NULL, "5")
        page.request(type="edit", layer=page.get(f"{LAST}.id"), set={"range": [1, 9]})
        added = page.request(type="edit", add={"type": "slice"})
        box.send_keys("0\n")
        page.request(type="edit", remove=added["layer"])
        self.expect(page, "range", [1, 50])
        page.click("#layer-colormap", "#layer-colormap-magma", "#layer-colormap-reverse")
        self.expect(page, "colormap", "magma_r")
        page.click("#layer-colormap-default")
        Select(page.find("#layer-color")).select_by_visible_text("wind")
        Select(page.find("#layer-component")).select_by_visible_text("y")
        self.expect(page, "component", 1)
        self.assertEqual(page.get(f"{LAST}.layer"), {**SLICE, "color": "wind", "component": 1})

    def test_a_finger_adds_an_opacity_point_and_the_look_stays(self):
        page = self.open_with({"type": "volume"})
        chosen = page.get(f"{LAST}.chosen")
        page.wait("document.querySelector('.curve .ends').textContent === '26'")
        page.touch(
            *([place_in(page, "#layer-opacity-strip", x, y)] for x, y in [(0.5, 0), (0.5, 0.5)])
        )
        page.wait(f"{LAST}.layer.opacity?.some(([at, level]) => at === 4 && level === 0.25)")
        for key in "range", "unit_distance", "shade":
            self.assertEqual(page.get(f"{LAST}.layer.{key}"), chosen[key])
        page.click("#layer-opacity-remove")
        self.expect(page, "opacity.length", len(chosen["opacity"]))

    def test_ranges_are_fixed_by_the_first_step_that_has_one(self):
        page = self.open_with(SLICE, time=0)
        page.click("#time-next")
        page.wait("connection.state.time === 1 && connection.state.finished")
        self.expect(page, "range", None)
        page.click("#time-next")
        page.wait("connection.state.time === 2")
        self.expect(page, "range", [1, 3])

    def test_patches_are_picked_by_wildcard_and_one_by_one(self):
        page = self.open_with(self.parts)
        page.type("#layer-patches", "wall*")
        self.expect(page, "patches", ["wall*"])
        page.click("#layer-patches-list [title=wall_2]")
        self.expect(page, "patches", ["wall_1", "wall_3"])

    def test_seeds_are_dragged_in_the_space_of_their_layer(self):
        transform = {"scale": 2, "rotate": [0, 0, 90], "translate": [0, 0, -0.5]}
        page = self.open_with(
            {"type": "streamlines", "seeds": [[0, -0.2, 0]], "transform": transform}
        )
        page.click(".layer[data-type=streamlines] .name")
        page.rest()
        page.drag(page.place_of([0.4, 0, -0.5]), page.place_of([0.8, 0, -0.5]))
        moved = page.wait(f"{LAST}.layer.seeds.find(point => point[1] < -0.3)")
        self.assert_near(moved, [0, -0.4, 0], 0.01)
        for shape in "Line", "Sphere":
            Select(page.find("#layer-seeds-shape")).select_by_visible_text(shape)
        self.expect(page, "seeds.shape", "sphere")
        self.assert_near(page.get(f"{LAST}.layer.seeds.center"), moved, 1e-9)
