"""A ball on a floor, for each material and each kind of light. Space is Blender's, with z up."""

from dataclasses import dataclass, field

type Triple = tuple[float, float, float]
type Material = dict[str, float | Triple]

CAMERA: Triple = (0.0, -5.0, 2.2)
TARGET: Triple = (0.0, 0.0, 0.8)
FOV = 36.0
BALL: Triple = (0.0, 0.0, 1.01)
FLOOR: Material = {"base_color": (0.5, 0.5, 0.5), "specular": 0}
BOUNCES = 24

type Light = dict[str, str | float | tuple[float, ...]]

SOFTBOX: Light = {
    "type": "rectangle",
    "position": (-3.0, -1.0, 4.0),
    "look_at": BALL,
    "up": (0.0, 0.0, 1.0),
    "size": (3.0, 2.0),
    "radiance": 8.0,
}
SUN: Light = {"type": "sun", "direction": (1.0, 0.6, 1.2), "irradiance": 3.0, "angle": 10.0}
SPOT: Light = {
    "type": "spot",
    "position": (2.0, -2.0, 4.0),
    "look_at": BALL,
    "intensity": 60.0,
    "angle": 50.0,
    "blend": 0.5,
}
BULB: Light = {"type": "point", "position": (2.0, -2.0, 4.0), "intensity": 40.0, "radius": 0.5}


@dataclass(frozen=True)
class Scene:
    material: Material
    lights: list[Light] = field(default_factory=lambda: [SOFTBOX])
    # Otherwise the sky is an even grey.
    has_panorama: bool = False
    # Density, colour and anisotropy, within FOG_REACH of the origin.
    fog: tuple[float, Triple, float] | None = None
    # For the mean of each block and channel.
    tolerance: float = 0.03


SKY = 0.3
FOG_REACH = 6.0
RED: Triple = (0.8, 0.25, 0.15)
GOLD: Triple = (0.95, 0.7, 0.35)
WHITE: Triple = (1.0, 1.0, 1.0)
PLASTIC: Material = {"base_color": RED, "roughness": 0.3}

SCENES = {
    "matte": Scene({"base_color": RED, "specular": 0}),
    "plastic": Scene(PLASTIC),
    "rough-plastic": Scene({"base_color": (0.1, 0.2, 0.4), "roughness": 0.8, "specular": 1}),
    "mirror": Scene({"base_color": GOLD, "metallic": 1, "roughness": 0}),
    "metal": Scene({"base_color": GOLD, "metallic": 1, "roughness": 0.35}),
    "rough-metal": Scene({"base_color": GOLD, "metallic": 1, "roughness": 0.9}),
    "coat": Scene({"base_color": RED, "coat": 1, "coat_roughness": 0.1, "coat_tint": (0.9, 0.8, 0.5)}),
    "glass": Scene({"base_color": WHITE, "transmission": 1, "roughness": 0}),
    # Cycles makes light here: see docs/materials.md.
    "rough-glass": Scene({"base_color": (0.7, 0.9, 0.8), "transmission": 1, "roughness": 0.5}, tolerance=0.05),
    "absorbing-glass": Scene(
        {"base_color": WHITE, "transmission": 1, "roughness": 0.2, "absorption": (0.1, 0.5, 1.0)}
    ),
    "wax": Scene({"base_color": (0.9, 0.7, 0.4), "subsurface": 1, "subsurface_radius": (0.5, 0.25, 0.1)}),
    "marble": Scene(
        {
            "base_color": (0.8, 0.8, 0.75),
            "roughness": 0.2,
            "subsurface": 1,
            "subsurface_radius": (0.05, 0.05, 0.05),
            "subsurface_anisotropy": 0.4,
        }
    ),
    "glowing": Scene({"base_color": RED, "emission": (0.5, 1.0, 1.5), "coat": 0.5}),
    "coated-glass": Scene({"base_color": GOLD, "metallic": 0.3, "transmission": 0.3, "coat": 0.5}),
    "coated-wax": Scene(
        {"metallic": 0.3, "subsurface": 0.5, "subsurface_radius": (0.2, 0.2, 0.2), "coat": 0.5}
    ),
    "sun": Scene(PLASTIC, [SUN]),
    "spot": Scene(PLASTIC, [SPOT]),
    "bulb": Scene(PLASTIC, [BULB]),
    "panorama": Scene(PLASTIC, [], has_panorama=True),
    "fog": Scene(PLASTIC, fog=(0.12, (0.9, 0.8, 0.7), 0.4)),
}
