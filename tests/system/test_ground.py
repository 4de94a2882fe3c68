"""Terrain files and `driveloop ground`, as a user meets them."""

import math
import random
import struct
from pathlib import Path

import pytest
from pytest import approx

from support import read_csv, reference_data, run, run_json
from terrain_files import read_png, write_png, write_tiff

SCALE, TIE_POINT, MATRIX, METADATA, NO_DATA = 33550, 33922, 34264, 42112, 42113
MODEL, RASTER, GEOGRAPHIC, PROJECTED = 1024, 1025, 2048, 3072
GRID = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 5400000\ncellsize 2\nNODATA_value -1\n4 5 6\n1 2 3.125\n"
SHEET = "v 0 0 0\nv 40 0 4\nv 40 20 4\nv 0 20 0\nf 1 2 3 4\n"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def settings_of(keys):
    return [word for key, value in keys.items() for word in ("--set", f"ground.base.{key}={value}")]


def heights(ground, points, *flags, **keys):
    write("points.csv", "x_m,y_m\n" + "".join(f"{x!r},{y!r}\n" for x, y in points))
    header, *rows = run("ground", ground, "--points", "points.csv", *flags, *settings_of(keys)).stdout.splitlines()
    table = [[float(cell) for cell in row.split(",")] for row in rows]
    assert header == "x_m,y_m,z_m" and [(x, y) for x, y, _ in table] == list(points)
    return [z for _, _, z in table]


def refusal(ground, **keys):
    return run("ground", ground, *settings_of(keys), status=2).stderr


def drive(ground, *flags):
    throttle = 0.6 if Path(ground).name == "handmade_platform.crg" else 0.25  # it has half-metre teeth of 50 %
    write("go.csv", f"time,driver.selector,driver.throttle\n0,1,{throttle}\n4,1,{throttle}\n")
    outputs = ["--csv", "out.csv", "--signals", "body.x,body.y,body.z,body.roll,body.pitch,contact.ground_force"]
    run("run", "--ground", ground, "--inputs", "go.csv", *outputs, *flags)
    return list(zip(*(read_csv("out.csv")[f"body.{axis}"] for axis in "xyz")))


def assert_can_be_driven_on(ground):
    assert ": ground, ok" in run("check", ground).stdout
    for vehicle, highest in (("car", 1.2), ("truck", 2.5), ("offroad_4x4", 1.7)):
        path = drive(ground, "--vehicle", vehicle)
        log = read_csv("out.csv")
        assert max(map(abs, log["body.roll"] + log["body.pitch"])) < 0.5, (ground, vehicle)
        # Half-metre rubble or teeth belly the car.
        bellied = vehicle == "car" and max(log["contact.ground_force"][-50:]) > 0
        if not bellied:
            assert math.dist(path[0][:2], path[-1][:2]) > (3 if vehicle == "car" else 1), (ground, vehicle)
        below = heights(ground, [(x, y) for x, y, _ in path])
        for point, height in zip(path[::10], below[::10]):
            # Over a trough, it stands on the ground to either side.
            around = max(other for place, other in zip(path, below) if math.dist(place[:2], point[:2]) < 1.5)
            assert height + 0.1 < point[2] < around + highest, (ground, vehicle)


def test_a_grid_is_bilinear_between_cell_centres_and_held_past_its_edge():
    points = [(500001, 5400001), (500005, 5400003), (500004, 5400002), (500001.002, 5400001), (0, 0), (500002, 6e6)]
    assert heights(write("a.asc", GRID), points) == approx([1, 6, 16.125 / 4, 1.001, 1, 4.5], abs=1e-9)
    centred = GRID.replace("llcorner", "llcenter").upper().replace(".", ",").replace("\n", "\r\n")
    assert heights(write("b.asc", centred), [(500004, 5400000)]) == [3.125]
    placed = write("placed.toml", "[height_map.a]\nfile = 'a.asc'\nx = -500000\ny = -5400000\nz = 10")
    assert heights(placed, [(1, 1), (-0.1, 1)]) == [11, 0]


def test_cells_without_data_take_their_neighbours_mean():
    grid = "ncols 3\nnrows 3\nxllcenter 0\nyllcenter 0\ncellsize 1\nnodata_value 0\n7 8 9\n4 {} 6\n1 2 3\n"
    for mark in ("0", "nan", "-9999", "-3.4028235e38"):
        assert heights(write("a.asc", grid.format(mark)), [(1, 1)]) == [5]


def test_degrees_become_metres():
    # On WGS 84 at 45 degrees, a degree is 78847 m of longitude and 111132 m of latitude.
    rows, east, north = [[10, 11, 12], [0, 1, 2], [-10, -9, -8]], 78.847, 111.132
    write("a.asc", "ncols 3\nnrows 3\nxllcenter 6.999\nyllcenter 44.999\ncellsize 0.001\n10 11 12\n0 1 2\n-10 -9 -8")
    write_tiff("a.tif", rows, tags={SCALE: [1e-3, 1e-3, 0], TIE_POINT: [0, 0, 0, 6.9985, 45.0015, 0]},
               keys={MODEL: 2, GEOGRAPHIC: 4326})
    for name in ("a.asc", "a.tif"):
        assert heights(name, [(0, 0), (east / 2, 0), (0, north / 2)]) == approx([1, 1.5, 6], abs=1e-4)
    assert "taken to be in degrees" in run("run", "--ground", "a.asc", "--duration", 0.1).stdout
    assert heights("a.asc", [(7.001, 45)], units="m") == approx([2])
    write("a.prj", 'PROJCS["site",GEOGCS["g",UNIT["Degree",0.01745]],UNIT["Foot",0.3048]]')
    assert heights("a.asc", [(7.001 * 0.3048, 45 * 0.3048)]) == approx([2 * 0.3048])


@pytest.mark.parametrize(
    "sample, order, tiled", [("f", "<", False), ("h", ">", True), ("H", "<", True), ("d", ">", False)]
)
def test_geotiff_layouts(sample, order, tiled):
    rows = [[1000 + 3 * column + 70 * row for column in range(20)] for row in range(18)]
    rows[5][5] = 77
    tags = {SCALE: [2, 4, 0], TIE_POINT: [0, 0, 0, 6e5, 5e6, 0], NO_DATA: "77"}
    points = [(6e5 + 2 * column + 1, 5e6 - 4 * row - 2) for column, row in [(0, 0), (19, 3), (17, 17), (5, 5)]]
    write_tiff("a.tif", rows, sample, order, tiled, tags, {MODEL: 1, PROJECTED: 32632})
    assert heights("a.tif", points) == [1000, 1267, 2241, 1365]
    write_tiff("a.tif", rows, sample, order, tiled, tags, {MODEL: 1, RASTER: 2, PROJECTED: 32632})
    assert heights("a.tif", points[:1]) == [1036.5]


def test_geotiff_with_a_matrix_packed_heights_or_feet():
    packed = '<Item name="OFFSET" role="offset">100</Item><Item name="SCALE" role="scale">0.01</Item>'
    turned = [0, 2, 0, 10, 2, 0, 0, 20, 0, 0, 0, 0, 0, 0, 0, 1]
    write_tiff("a.tif", [[10, 20], [30, 40]], "h", tags={MATRIX: turned, METADATA: packed})
    assert heights("a.tif", [(11, 23), (13, 21)]) == approx([100.2, 100.3])
    foot = 1200 / 3937  # EPSG 2227 is a state plane in US survey feet
    write_tiff("b.tif", [[10, 20], [30, 40]], tags={SCALE: [10, 10, 0], TIE_POINT: [0, 0, 0, 6e6, 2e6, 0]},
               keys={MODEL: 1, PROJECTED: 2227})
    assert heights("b.tif", [((6e6 + 10) * foot, (2e6 - 5) * foot)]) == approx([15 * foot])


@pytest.mark.parametrize("depth", [8, 16])
def test_png_shades_span_black_to_white(depth):
    white = 2**depth - 1
    write_png("a.png", [[0, white], [1, white // 3]], depth)
    found = heights("a.png", [(-1, 1), (1, 1), (-1, -1), (1, -1)], cell=2, black=100, white=130)
    assert found == approx([100, 130, 100 + 30 / white, 110], abs=1e-9)
    assert heights("a.png", [(0.5, 0.5)]) == approx([10])


@pytest.mark.parametrize("image, world", [("a.png", "a.pgw"), ("a.tif", "a.TFW")])
def test_a_world_file_names_a_pixels_centre_or_corner(image, world):
    (write_png if image == "a.png" else write_tiff)(image, [[10, 20], [30, 40]])
    write(world, "2.0\r\n0\r\n0\r\n-2.0\r\n700000\r\n4000000\r\n")
    point = [(700002, 3999998)]
    assert heights(image, point, height_units="m") == [40]
    assert heights(image, point, height_units="m", world_file_anchor="corner") == [25]
    write(world, "2\n0\n0\n-2\n700000\n")
    assert "5 numbers, not 6" in refusal(image)


def test_meshes_take_units_and_an_up_axis():
    assert heights(write("a.obj", SHEET), [(10, 5), (20, 10), (50, 5), (30, -9)]) == approx([1, 2, 4, 3])
    write("b.obj", "v 0 0 0\nv 4000 400 0\nv 4000 400 -2000\nv 0 0 -2000\nvt 0 0\nf -4/1 -3/1 \\\n -2/1 -1/1 # quad\n")
    assert heights("b.obj", [(1, 0.5)], units="mm", up="y") == approx([0.1])
    assert "taken to have y up" in run("check", "b.obj").stdout
    write("ell.obj", "v 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\nv 0 0 1\nv 2 0 1\nf 1 2 3 4 5 6\n")
    assert heights(write("ell.toml", "mesh.a.file = 'ell.obj'"), [(1.2, 1.2), (0.5, 1.5), (1.5, 0.5)]) == [0, 1, 1]


def test_points_can_ask_for_the_ground_below_a_bridge():
    write("deck.obj", SHEET)
    write("under.csv", "x,y,below\n30,5,2.9\n30,5,3.1\n")
    out = run("ground", write("a.toml", "mesh.a.file = 'deck.obj'"), "--points", "under.csv").stdout
    assert [float(row.split(",")[2]) for row in out.split()[1:]] == approx([0, 3])


@pytest.mark.parametrize(
    "header, row, keys",
    [
        ("", "{p},{n},{e},{z},TOPO", {}),
        ("", "{p},{e},{n},{z},EDGE OF ROAD", {"columns": "PENZD"}),
        ("", "{e} {n}   {z}", {}),
        ("", "{n}\t{e}\t{z}", {"columns": "NEZ"}),
        ("Job: yard\n\nPoint,Northing,Easting,Elevation,Code\n", "CP{p},{n},{e},{z},", {}),
        ("Nr;Z [m];X [m];Y [m]\n", "{p};{z};{e};{n}", {}),
    ],
)
def test_survey_points_of_a_plane_give_that_plane(header, row, keys):
    def plane(east, north):
        return 100 + 0.1 * (east - 2000) - 0.05 * (north - 5000)

    pick = random.Random(1)
    points = [(2000, 5000), (2060, 5000), (2000, 5040), (2060, 5040), (2000, 5000)]
    points += [(2000 + pick.randrange(3000) / 50, 5000 + pick.randrange(2000) / 50) for _ in range(60)]
    text = "".join(
        row.format(p=p, e=f"{e:.3f}", n=f"{n:.3f}", z=f"{plane(e, n):.3f}") + "\n" for p, (e, n) in enumerate(points, 1)
    )
    write("site.csv", header + (text.replace(".", ",") if ";" in row else text))
    asked = [(2000 + 3 * i, 5039 - 2 * i) for i in range(20)]
    assert heights("site.csv", asked, **keys) == approx([plane(*point) for point in asked], abs=1e-6)


def test_a_regular_survey_has_two_triangles_a_cell_though_its_points_share_lines_and_circles():
    places = [(512000.1 + 0.3 * i - 0.4 * j, 5403000.7 + 0.4 * i + 0.3 * j) for i in range(30) for j in range(20)]
    write("grid.csv", "x,y,z\n" + "".join(f"{x:.1f},{y:.1f},{at % 7}\n" for at, (x, y) in enumerate(places)))
    assert f"600 points, {2 * 29 * 19} triangles" in run("check", "grid.csv").stdout


def test_a_survey_of_25_km_of_straight_road_keeps_its_kerbs():
    section = [(-6, 0.12), (-3.53, 0.12), (-3.5, 0), (0, 0.05), (3.5, 0), (3.53, 0.12), (6, 0.12)]
    rows = (f"{500000 + 10 * i},{5400000 + y:.2f},{z}\n" for i in range(2500) for y, z in section)
    write("road.csv", "x,y,z\n" + "".join(rows))
    asked = [(500005 + 10 * i, 5400000 + y) for i in range(2499) for y in (3.43, 3.6)]
    assert heights("road.csv", asked) == approx([0.001, 0.12] * 2499, abs=1e-6)


def test_a_survey_is_triangulated_by_delaunay_at_map_coordinates():
    # The short diagonal is the Delaunay one.
    write("kite.csv", "1,699990,9000000,0\n2,700010,9000000,0\n3,700000,9000000.01,1\n4,700000,8999999.99,1\n")
    assert heights("kite.csv", [(700000, 9000000), (700005, 9000000)]) == approx([1, 0.5])
    assert heights(write("three.csv", "0,0,0\n4,0,4\n0,4,0\n"), [(1, 1)]) == approx([1])


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("a.asc", GRID[:-9], "a.asc:8: the file ends after 4 heights"),
        ("a.asc", GRID + "7\n", "a.asc:9: there are more heights"),
        ("a.asc", GRID.replace("5 6", "5 six"), 'a.asc:7: "six" is not a height'),
        ("a.asc", GRID.replace("cellsize 2\n", ""), "no cellsize"),
        ("a.asc", GRID.replace("ncols 3", "ncols 4000000000"), "the limit is 100 million"),
        ("a.asc", GRID[:-16] + "-1 " * 6, "no cell has a height"),
        ("a.obj", SHEET.replace("3 4\n", "3 5\n"), "a.obj:5: this face uses vertex 5"),
        ("a.obj", SHEET.replace("40 20", "40 2O"), 'a.obj:3: "2O" is not a coordinate'),
        ("a.obj", SHEET[:-5], "a.obj:5: this face has 2 corners"),
        ("a.obj", SHEET[:-10], "no faces"),
        ("a.csv", "x,y,z\n0,0,1\n1,0.333,2\n2,0.667,1\n3,1,5\n", "collinear"),
        ("a.csv", "x,y,z\n0,0,1\n9,0,2\n0,9,1\n9,9\n", "a.csv:5: this point has no height"),
        ("a.csv", "x,y,z\n0,0,1\n9,0,2\n0,9,1\n9,0,3\n", "a.csv:5: this point is at the place of the one on line 3"),
        ("a.csv", "x,y,z\n9,9,?\n0,0,1\n9,0,2\n0,9,1\n", 'a.csv:2: its height, "?", is not a number'),
        ("a.csv", "lat,lon,alt\n0,0,1\n9,0,2\n0,9,1\n", "a.csv:1: the header does not name east"),
        ("a.tif", GRID, "cannot be read as a TIFF"),
    ],
)
def test_bad_files_are_refused_with_the_cause(name, text, message):
    assert message in refusal(write(name, text))


@pytest.mark.parametrize("name, writer", [("a.png", write_png), ("a.tif", write_tiff)])
def test_a_cut_image_is_refused(name, writer):
    writer(name, [[(row * column) % 256 for column in range(30)] for row in range(30)])
    whole = Path(name).read_bytes()
    for size in (0, 6, 40, len(whole) // 2, len(whole) - 5):
        Path(name).write_bytes(whole[:size])
        assert "cannot be read as a" in refusal(name)


def test_a_huge_image_is_refused_by_its_header():
    write_png("a.png", [[0]], size=(900000, 900000))
    assert "the limit is 100 million" in refusal("a.png")


def test_a_picture_shows_surfaces_and_relief_north_up():
    write_png("map.png", [[(250, 0, 0, 255), (0, 0, 250, 255)], [(0, 0, 0, 0), (255, 255, 255, 255)]])
    write("a.toml", "surfaces.lawn.colour = '#208020'\nbump.a = {x = 20, length = 12, height = 0.5}\n"
          "[surface_map.a]\nfile = 'map.png'\ncell = 10\n"
          "colours = {lawn = '#FF0000', ice = '#0000FF', none = '#FFFFFF'}")
    run("ground", "a.toml", "--picture", "a.png", "--area=-10,-10,30,10", "--pixels", 40)
    rows = read_png("a.png")
    assert (len(rows), len(rows[0])) == (20, 40)
    lawn, ice, clear, none = rows[5][5], rows[5][15], rows[15][5], rows[15][15]
    assert lawn[1] > 3 * lawn[0] and ice[2] > 1.3 * ice[0] and clear == none == rows[15][22]
    assert rows[15][26][0] > none[0] + 15 and rows[15][33][0] < none[0] - 10
    before = Path("map.png").read_bytes()
    run("ground", "a.toml", "--picture", "map.png", status=2)
    assert Path("map.png").read_bytes() == before


def test_grade_friction_and_start_apply_to_a_bare_file():
    write("a.obj", SHEET)
    assert heights("a.obj", [(10, 5)], "--set", "ground.grade=0.2") == approx([3])
    start = run_json("ground", "a.obj")["start"]
    path = drive("a.obj")
    assert 0 < start["x"] < 40 and path[0][:2] == approx((start["x"], start["y"]), abs=0.01)
    assert path[-1][0] > path[0][0] > drive("a.obj", "--set", "ground.friction=0.05")[-1][0]
    assert drive("a.obj", "--set", "start.x=3")[0][:2] == approx((3, start["y"]), abs=0.01)


def test_a_recording_carries_small_files_and_checks_large_ones():
    write_png("a.png", [[0, 9], [3, 5]])
    write("a.pgw", "30\n0\n0\n-30\n100\n100\n")
    drive("a.png", "--record", "small.mcap")
    Path("a.png").unlink()
    Path("a.pgw").unlink()
    assert "Identical" in run("replay", "small.mcap").stdout
    large = write("a.asc", GRID + " " * 5_000_000)
    drive(large, "--record", "large.mcap")
    assert "Identical" in run("replay", "large.mcap").stdout
    Path(large).rename("copy.asc")
    assert "a.asc: is missing" in run("replay", "large.mcap", status=2).stderr
    write(large, GRID.replace("4 5", "4 6") + " " * 5_000_000)
    assert "has changed since" in run("replay", "large.mcap", status=2).stderr


@pytest.mark.parametrize("name", ["proving_ground", "hill_road", "quarry"])
def test_shipped_grounds_can_be_driven_on(name):
    assert_can_be_driven_on(name)


@pytest.mark.parametrize("folder", ["crg-bin", "crg-txt", "dem", "obj"])
def test_public_files_can_be_driven_on(folder):
    files = sorted(reference_data(f"terrain/{folder}").iterdir())
    assert files
    for file in files:
        assert_can_be_driven_on(file)


def test_public_grids_keep_their_heights_and_coordinates():
    river = reference_data("terrain/dem/DEM-kootenai_37x50_1x1.asc")
    cells = [float(word) for word in river.read_text().split()[12:]]
    points = [(556440.5 + i % 50, 5394932 + 36.5 - i // 50) for i in range(len(cells))]
    assert heights(river, points) == approx(cells, abs=1e-6)
    moon = reference_data("terrain/dem/dem_moon.tif")  # its one strip of 33 by 33 floats ends the file
    last = struct.unpack("<f", moon.read_bytes()[-4:])[0]
    reach = 32.5 * 2.42660984848485
    assert heights(moon, [(-53750 + reach, -51050 - reach)]) == approx([last], abs=1e-4)
