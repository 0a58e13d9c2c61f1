// All of isolume's library.
#pragma once
#include <isolume/shapes.glsl>
#include <isolume/operators.glsl>
#include <isolume/noise.glsl>
#include <isolume/fractals.glsl>
