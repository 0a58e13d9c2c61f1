"""From a Shadertoy export, a scene that both sides can draw: its author's field and camera, in grey."""

import json
import re
from pathlib import Path

import numpy as np
from contest import Isolume, Run, UnfitError
from mesa import Mesa, draw

# As isolume has them at time 0.
UNIFORMS = """
const vec3 iResolution = vec3({side}, {side}, 1);
uniform float iTime, iTimeDelta;
uniform int iFrame;
uniform vec4 iMouse, iDate;
uniform sampler2D iChannel0, iChannel1, iChannel2, iChannel3;
#define HW_PERFORMANCE 1
"""
OWN_MAIN = """
uniform uint plainSample;
out vec4 plainColor;
void main() { mainImage(plainColor, gl_FragCoord.xy); plainColor.a = float(plainSample); }
"""
NOMINAL_SIDE = 540
LEAST_SHARE_IN_VIEW = 0.1


def write_scene(path: Path, shader: Path, camera: dict[str, object], bounds: object = None) -> Path:
    lens = ", ".join(f"{key} = {camera[key]}" for key in ("position", "look_at", "up", "fov"))
    path.write_text(f"""
        camera = {{ {lens} }}
        render.max_bounces = 4
        world.color = 1
        [[objects]]
        type = "field"
        file = {json.dumps(str(shader.resolve()))}
        material = {{ base_color = 0.7, specular = 0 }}
        {f"bounds = {bounds}" if bounds else ""}
    """)
    return path


def code_of(shader: Path) -> str:
    export = json.loads(shader.read_text())
    tabs = export.get("Shader", export)["renderpass"]
    if len(tabs) > 1 or tabs[0]["inputs"]:
        raise UnfitError("it has textures or more than one tab")
    return str(tabs[0]["code"])


def own_picture(shader: Path, side: int) -> Run:
    """As its author sees it, drawn by Mesa."""
    return draw(UNIFORMS.format(side=side) + code_of(shader) + OWN_MAIN, side)


def prepare(isolume: Isolume, shader: Path) -> tuple[Path, Mesa]:
    code = code_of(shader)
    found = json.loads(isolume.command("inspect", shader, "--json"))
    field, camera = found["fields"][0], found["camera"]
    name = field["function"]
    signature = re.search(rf"\b(float|vec[234])\s+{re.escape(name)}\s*\([\w\s]*vec3\s+\w+\s*\)", code)
    if field["inline"] or not signature or camera["source"] != "shader":
        raise UnfitError("it has no camera, or no function of a point alone")

    scene = write_scene(isolume.folder / f"{shader.stem}.toml", shader, camera)
    depth = isolume.render(scene, 64, "--mode", "depth").picture
    hits = depth[np.isfinite(depth)]
    if hits.size < LEAST_SHARE_IN_VIEW * depth.size or not np.median(hits) > 0:
        raise UnfitError("little is in view")
    # The plain tracer needs bounds, and they let the sky into a tunnel.
    reach = 4 * float(np.median(hits))
    write_scene(scene, shader, camera, [[x + side * reach for x in camera["position"]] for side in (-1, 1)])
    result = f"{name}(plainPoint){'' if signature[1] == 'float' else '[0]'}"
    source = f"{UNIFORMS.format(side=NOMINAL_SIDE)}{code}\n"
    source += f"float plainDistance(vec3 plainPoint) {{ return {result}; }}"
    return scene, Mesa(scene, source, 1e-4 * float(np.median(hits)))
