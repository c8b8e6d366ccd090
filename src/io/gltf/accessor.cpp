#include "io/gltf/accessor.h"

#include <fmt/format.h>

#include <algorithm>

namespace twinlight::gltf {
namespace {

using Run = Accessor::Run;

constexpr u32 kInt8 = 5120, kUint8 = 5121, kInt16 = 5122, kUint16 = 5123, kUint32 = 5125, kFloat = 5126;

// Calls visit with a value of the C++ type. False for an unknown type.
template <class Visit>
bool visit_type(u64 type, Visit visit) {
  const auto is = [&](u32 code, auto value) {
    if (type == code) visit(value);
    return type == code;
  };
  return is(kInt8, std::int8_t()) || is(kUint8, u8()) || is(kInt16, std::int16_t()) || is(kUint16, u16()) ||
         is(kUint32, u32()) || is(kFloat, float());
}

u32 component_count(Json type) {
  constexpr std::pair<std::string_view, u32> kTypes[] = {
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
  for (const auto& [name, count] : kTypes)
    if (type.text() == name) return count;
  type.fail(fmt::format("{} is not a type that can be used here", in_quotes(type.text())));
}

void require_unsigned(Json type) {
  if (type.integer() != kUint8 && type.integer() != kUint16 && type.integer() != kUint32)
    type.fail("indices must be unsigned integers");
}

// `place` has the view and the offset.
Run locate(const Document& document, Json place, Json type, Json count, u32 components, bool normalized) {
  size_t size = 0;
  if (!visit_type(type.integer(), [&](auto value) { size = sizeof(value) * components; }))
    type.fail(fmt::format("{} is not a component type", type.integer()));
  const BufferView& view = document.view(place["bufferView"]);
  const Run run = {.view = &view,
                   .offset = place["byteOffset"].integer_or(0),
                   .stride = view.stride() ? view.stride() : size,
                   .count = count.integer(),
                   .type = u32(type.integer()),
                   .components = components,
                   .normalized = normalized};
  if (run.stride < size)
    place.fail(fmt::format("its elements have {} bytes, but its view's stride is {}", size, run.stride));
  if (const size_t end = run.count ? run.offset + (run.count - 1) * run.stride + size : 0; end > view.size())
    count.fail(fmt::format("{} elements end at byte {}, but the view has {}", run.count, end, view.size()));
  return run;
}

// Writes elements `width` values apart. The scaling is that of glTF 2.0, section 3.11.
template <class In, class Out>
void convert_from(const Run& run, Out* out, u32 width) {
  const size_t size = run.count * width * sizeof(Out);
  if (std::is_same_v<In, Out> && run.components == width && run.stride == width * sizeof(Out)) {
    if (size == run.view->size())
      run.view->copy_to(reinterpret_cast<u8*>(out));
    else
      std::memcpy(out, run.view->bytes().data() + run.offset, size);
    return;
  }
  const u8* in = run.view->bytes().data() + run.offset;
  for (size_t i = 0; i < run.count; ++i)
    for (u32 c = 0; c < run.components; ++c) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): signed bytes are only ever read as floats
      Out value = Out(load_unaligned<In>(in + i * run.stride + c * sizeof(In)));
      if constexpr (std::is_integral_v<In> && std::is_floating_point_v<Out>)
        if (run.normalized) value = max_of(value / float(std::numeric_limits<In>::max()), -1.0f);
      out[i * width + c] = value;
    }
}

template <class Out>
void convert(const Run& run, Out* out, u32 width) {
  if (run.count > 0) visit_type(run.type, [&]<class In>(In) { convert_from<In>(run, out, width); });
}

}  // namespace

void Shape::check(Json place, u32 components) const {
  if (components < fewest || components > most)
    place.fail(fmt::format("has elements of {} components, where {} are needed", components, most));
}

Accessor::Accessor(const Document& document, Json index, Shape shape)
    : json_(index.pick_from(document["accessors"])), count_(json_["count"].integer()), width_(shape.most) {
  const Json count = json_["count"], type = json_["componentType"];
  if (count.integer() >= kNone) count.fail(fmt::format("{} is too many elements", count.integer()));
  const u32 components = dense_.components = component_count(json_["type"]);
  shape.check(index, components);
  const bool normalized = json_["normalized"].is_true();
  if (json_["bufferView"])
    dense_ = locate(document, json_, type, count, components, normalized);
  else if (count_ > kMostZeros)
    count.fail(fmt::format("{} is too many elements for an accessor without a buffer view", count_));

  if (const Json sparse = json_["sparse"]) {
    const Json indices = sparse["indices"];
    require_unsigned(indices["componentType"]);
    sparse_indices_ = locate(document, indices, indices["componentType"], sparse["count"], 1, false);
    sparse_values_ = locate(document, sparse["values"], type, sparse["count"], components, normalized);
  }
}

template <class Out>
void Accessor::read_as(Out* out) const {
  const u32 components = dense_.components;
  if (dense_.view)
    convert(dense_, out, width_);
  else
    std::fill_n(out, size_t(count_) * width_, Out(0));
  for (u32 c = components; c < width_; ++c)
    for (size_t i = 0; i < count_; ++i) out[i * width_ + c] = 1;

  std::vector<u32> places(sparse_indices_.count);
  std::vector<Out> values(places.size() * components);
  convert(sparse_indices_, places.data(), 1);
  convert(sparse_values_, values.data(), components);
  for (size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= count_)
      json_["sparse"]["indices"].fail(fmt::format("holds {}, but there are {} elements", places[i], count_));
    std::copy_n(&values[i * components], components, out + size_t(places[i]) * width_);
  }
}

void Accessor::read(float* out) const { read_as(out); }

void Accessor::read(u32* out) const {
  require_unsigned(json_["componentType"]);
  read_as(out);
}

}  // namespace twinlight::gltf
