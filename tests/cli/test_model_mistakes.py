"""What newcomers get wrong in a model, and what `throng check` tells them."""

from pathlib import Path

import pytest
from programs import running_server

MANIFEST = """\
step = [{ function = "move" }]
species = ["a", "b"]

[fields]
position = { type = "vec2" }
velocity = { type = "vec2" }

[parameters]
agents = { type = "int", default = 50, min = 1, max = 100 }
speed = { type = "float", default = 1, min = 0, max = 5 }
pull = { type = "float", per = "species", default = 1, min = 0, max = 5 }

[grids]
food = { type = "float", size = [8, 4] }

[tables]
notes = { type = "float", size = 3 }
"""
RULES = """\
void move(inout Agent bird) {
  float pace = params.speed;
  bird.position += pace * bird.velocity;
  confine(bird.position);
}
"""
PACE = "params.speed"
SPEED = 'speed = { type = "float", default = 1, min = 0, max = 5 }'
VELOCITY = 'velocity = { type = "vec2" }'
STEP = '{ function = "move" }'
LAST = "  confine(bird.position);\n"
DOUBLINGS = "".join(f"float f{i + 1}(float x) {{ return f{i}(f{i}(x)); }} " for i in range(40))

# The text to replace, in either file, what replaces it, the place to be named, and what to say.
MISTAKES = {
    "misspelt key": ("default = 1,", "defualt = 1,", "model.toml:10", "did you mean 'default'?"),
    "unknown type": (
        'speed = { type = "float"',
        'speed = { type = "flaot"',
        "model.toml:10",
        "did you mean 'float'?",
    ),
    "text for a number": (
        "max = 5 }\npull",
        'max = "five" }\npull',
        "model.toml:10",
        "'max' must be a number",
    ),
    "default out of range": ("default = 1,", "default = 7,", "model.toml:10", "from 0 to 5, not 7"),
    "no default": ("default = 1, ", "", "model.toml:10", "needs a 'default'"),
    "no range": (
        SPEED,
        'speed = { type = "float", default = 1 }',
        "model.toml:10",
        "'min' and 'max'",
    ),
    "unquoted text": (VELOCITY, "velocity = { type = vec2 }", "model.toml:6", "value"),
    "capital in a name": ("speed = {", "maxSpeed = {", "model.toml:10", "lower snake case"),
    "reserved field": (
        "velocity = {",
        "active = {",
        "model.toml:6",
        "'active' is a word that GLSL reserves",
    ),
    "radius without a search": (
        STEP,
        '{ function = "move", radius = 2 }',
        "model.toml:1",
        'primitive = "neighbours"',
    ),
    "unknown radius": (
        STEP,
        '{ function = "move", primitive = "neighbours", radius = "sight" }',
        "model.toml:1",
        "unknown parameter 'sight'",
    ),
    "missing function": (
        "void move(",
        "void mvoe(",
        "model.toml:1",
        "needs the function void move(inout Agent agent); it has 'mvoe'",
    ),
    "missing stat": (
        "[tables]",
        "[stats]\nhunger = {}\n[tables]",
        "model.toml:17",
        "float stat_hunger(Agent agent)",
    ),
    "wrong signature": (
        "Agent bird)",
        "Agent bird, float dt)",
        "rules.glsl:1",
        "void move(inout Agent agent)",
    ),
    "no inout": ("inout ", "", "rules.glsl:1", "without 'inout'"),
    "no semicolon": (PACE + ";", PACE, "rules.glsl:2", "a ';' is missing"),
    "no closing brace": (LAST + "}", LAST, "rules.glsl:1", "a '}' is missing"),
    "misspelt variable": ("pace * ", "pase * ", "rules.glsl:3", "did you mean 'pace'?"),
    "misspelt field": ("bird.velocity", "bird.velocty", "rules.glsl:3", "did you mean 'velocity'?"),
    "misspelt parameter": (PACE, "params.sped", "rules.glsl:2", "did you mean 'speed'?"),
    "misspelt function": ("confine(", "confin(", "rules.glsl:4", "did you mean 'confine'?"),
    "bare parameter": (PACE, "speed", "rules.glsl:2", "write params.speed"),
    "look in a rule": (PACE, "look.agent_size", "rules.glsl:2", "only draw.glsl"),
    "wrong type": (PACE, "bird.velocity", "rules.glsl:2", "cannot convert from 'vec2' to 'float'"),
    "wrong arguments": (PACE, "food_at(bird.position)", "rules.glsl:2", "food_at(ivec2 texel)"),
    "reserved variable": (
        "float pace",
        "float half = 0.5, pace",
        "rules.glsl:2",
        "'half' is a word that GLSL reserves",
    ),
    "reserved qualifier": (
        "float pace",
        "float sample = 0.5, pace",
        "rules.glsl:2",
        "'sample' is a word that GLSL reserves",
    ),
    "function defined twice": (
        RULES,
        "float coin() { return 0.5; }\n" * 2 + RULES,
        "rules.glsl:2",
        "'coin' is defined already",
    ),
    "assigned parameter": (PACE, PACE + " *= 2.0", "rules.glsl:2", "parameters cannot be changed"),
    "search without the primitive": (
        LAST,
        "  for_each_neighbour(other, 1.0) pace += 1.0;\n",
        "rules.glsl:4",
        'primitive = "neighbours"',
    ),
    "death without a capacity": (LAST, "  die();\n", "rules.glsl:4", "'capacity'"),
    "noise without its file": (
        PACE,
        "perlin(vec3(0), 0u)",
        "rules.glsl:2",
        '#include "lib/noise.glsl"',
    ),
    "version line": (RULES, "#version 450\n" + RULES, "rules.glsl:1", "leave out #version"),
    "own uniform": (
        RULES,
        "uniform float time;\n" + RULES,
        "rules.glsl:1",
        "declared in model.toml",
    ),
    "doubles": (PACE, "float(1.0lf * params.speed)", "rules.glsl:1", "double precision"),
    "file outside": (RULES, '#include "../secret.glsl"\n' + RULES, "rules.glsl:1", "no such file"),
    "engine's file": (
        RULES,
        '#include "engine/agents.comp"\n' + RULES,
        "rules.glsl:1",
        "no such file",
    ),
    "huge array": (
        "float pace =",
        "float all[9999999]; all[bird.id] = 1.0; float pace = all[0] *",
        "rules.glsl:1",
        "make large arrays tables",
    ),
    "code that doubles": (
        RULES,
        "float f0(float x) { return sin(x); } " + DOUBLINGS + RULES.replace(PACE, "f40(1.0)"),
        "rules.glsl:1",
        "instructions",
    ),
    "table index": (
        PACE,
        "notes[3]",
        "rules.glsl:2",
        "the index 3 is out of bounds; it must be from 0 to 2",
    ),
    "species index": (
        PACE,
        "params.pull[bird.id % 3u]",
        "rules.glsl:2",
        "the index 2 is out of bounds",
    ),
    "array index": (
        PACE,
        "float[](1.0, 2.0)[int(bird.id % 2u) - 1]",
        "rules.glsl:2",
        "the index -1 is out of bounds",
    ),
    "texel": (
        PACE,
        "food_at(ivec2(8, 1))",
        "rules.glsl:2",
        "the texel (8, 1) is out of bounds of the grid 'food', which is 8x4",
    ),
    "division by zero": (
        LAST,
        LAST + "  bird.velocity /= notes[0];\n",
        "rules.glsl:1",
        "left 'velocity' of agent",
    ),
    "no confine": (
        LAST,
        "  bird.position.x += 20.0;\n",
        "rules.glsl:1",
        "confine() brings it back",
    ),
}


@pytest.fixture(scope="module")
def server():
    with running_server("--allow-model-upload") as running:
        running.throng("create", "vicsek", "--name=bystander", "--set=agents=10")
        yield running


def write_model(old, new):
    assert old in MANIFEST + RULES
    Path("mine").mkdir()
    Path("mine/model.toml").write_text(MANIFEST.replace(old, new, 1))
    Path("mine/rules.glsl").write_text(RULES.replace(old, new, 1))


def test_the_model_is_sound_before_any_mistake(server):
    write_model("", "")
    assert "no mistake" in server.throng("check", "mine")


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_explained_at_its_line(server, name):
    old, new, place, advice = MISTAKES[name]
    write_model(old, new)
    message = server.throng.refusal("check", "mine")
    assert message.startswith(f"throng: mine/{place}: "), message
    assert advice in message
    server.throng("step", "bystander", 1)
