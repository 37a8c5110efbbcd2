#pragma once

#include <functional>

#include "core/mesh.h"

namespace pixref::rasterizer {

/// Appends `columns` × `rows` quads. `surface` gives the vertex at (u, v), each from 0 to 1; seen
/// from the front, u runs to the right and v down, as texture coordinates do.
void add_grid(Mesh& mesh, int columns, int rows, const std::function<Vertex(glm::vec2)>& surface);

// White shapes round the origin, without a texture.

/// Of side 1, with each face cut into `divisions`² quads.
Mesh cube(int divisions);
/// Of radius 1.
Mesh sphere(int segments, int rings);
/// A ring of radius 1 round the y axis, made of a tube of radius `thickness`.
Mesh torus(float thickness, int segments, int sides);

}  // namespace pixref::rasterizer
