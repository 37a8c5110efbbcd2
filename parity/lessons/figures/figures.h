// One function for each @figure of a lesson file, returning its HTML. docs/learning.md lists the
// fields that each takes.
#pragma once

#include <functional>

#include "parity/lessons/page.h"

namespace pixref::parity::lessons::figures {

/// A `show: caption | recipe` field. Each recipe starts with the block's `on:` field.
struct View {
  std::string caption;
  std::string recipe;
};
/// With no `show:` there is one view, which has no caption.
std::vector<View> views_of(const Block& block);

/// The passes as a screen can show them.
std::vector<Shown> shown_passes(const Plan& plan, std::span<const Image> passes);

// pictures.cpp
std::string before_and_after(Page& page, const Block& block);
std::string passes(Page& page, const Block& block);
std::string compare(Page& page, const Block& block);
std::string parameter_slider(Page& page, const Block& block);
std::string mistake(Page& page, const Block& block);

// sources.cpp
std::string formula(Page& page, const Block& block);
std::string code(Page& page, const Block& block);
std::string source(Page& page, const Block& block);

// stepper.cpp
std::string pixel(Page& page, const Block& block);

// measurements.cpp
std::string curve(Page& page, const Block& block);
std::string swatches(Page& page, const Block& block);
std::string weights(Page& page, const Block& block);
std::string cost(Page& page, const Block& block);
std::string bayer(Page& page, const Block& block);

// precision.cpp
std::string drivers(Page& page, const Block& block);
std::string envelope(Page& page, const Block& block);
std::string profile_table(Page& page, const Block& block);

// meshes.cpp
std::string mesh_stages(Page& page, const Render& render);
std::string mesh_stepper(Page& page, const Render& render, Pixel focus);
std::string coverage(Page& page, const Block& block);

/// Stands in the place of a picture that only a driver can draw.
std::string needs_opengl();
/// The picture in faint grey, with the pixels that `is_marked` picks in one strong colour.
Image marked(const Image& picture, const std::function<bool(int x, int y)>& is_marked);

}  // namespace pixref::parity::lessons::figures
