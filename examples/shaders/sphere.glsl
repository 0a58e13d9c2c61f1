uniform float radius = 1.0;

float map(vec3 p) { return length(p) - radius; }
