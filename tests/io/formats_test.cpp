#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/errors.hpp"
#include "support/zip.hpp"
#include "trompe/core/random.hpp"
#include "trompe/io/documents.hpp"
#include "trompe/io/npy.hpp"
#include "trompe/io/stored_array.hpp"
#include "trompe/io/weight_formats.hpp"

namespace trompe {
namespace {

using namespace std::string_literals;

std::string repeated(std::string_view fragment, std::size_t count) {
  std::string text;
  while (count-- > 0) {
    text += fragment;
  }
  return text;
}

TEST(Npy, ReadsBackWhatItWritesAndRejectsEveryTruncation) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    Shape shape(random.below(5));
    std::ranges::generate(shape, [&] { return random.below(4); });
    Matrix array(shape);
    std::ranges::generate(array.values(), [&] { return random.normal(); });
    const SharedBytes bytes = share_bytes(encode_npy(array));
    const Matrix read = decode_npy<double>(bytes, "a.npy");
    EXPECT_EQ(read.shape(), shape);
    EXPECT_TRUE(std::ranges::equal(read.values(), array.values()));
    EXPECT_INPUT_ERROR(decode_npy(bytes.part(0, random.below(bytes.size)), "a.npy"), "a.npy");
  }
}

TEST(Npy, RejectsLongHeadersAndNewerVersions) {
  EXPECT_INPUT_ERROR(decode_npy(share_bytes("\x93NUMPY\2\0\xFF\xFF\xFF\xFF"s), "a"), "limit");
  EXPECT_INPUT_ERROR(decode_npy(share_bytes("\x93NUMPY\4\0\0\0\0\0"s), "a"), "version 4");
}

TEST(StoredArrays, ConvertTheEdgesOfHalfPrecision) {
  const auto half = [](std::uint16_t bits) {
    return StoredArray{{NumberKind::kFloat, 2}}.read<float>(share_bytes(little_endian(bits, 2)))[0];
  };
  EXPECT_EQ(half(0x0001), 0x1p-24F);
  EXPECT_EQ(half(0xFBFF), -65504);
  EXPECT_EQ(half(0x7C00), INFINITY);
  EXPECT_TRUE(std::isnan(half(0x7E00)));
}

TEST(Safetensors, AreViewsOfTheFileWhereAligned) {
  for (const std::size_t padding : {0, 1}) {
    std::string header = R"({"a":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}})";
    header.resize(64 + padding, ' ');
    const SharedBytes bytes =
        share_bytes(little_endian(header.size(), 8) + header + little_endian(0x3FC00000, 4));
    const Tensor tensor = decode_weight_file(bytes, "a").tensors.at("a").read();
    EXPECT_EQ(tensor[0], 1.5);
    EXPECT_EQ(static_cast<const void*>(tensor.data()) == &bytes.view()[bytes.size - 4],
              padding == 0);
  }
}

StoredTensors open_pickle(const std::string& pickle) {
  return decode_weight_file(share_bytes(make_checkpoint(pickle)), "a.pth").tensors;
}

/// {"w": a tensor of one axis, in a storage of 16 floats}
std::string make_tensor_pickle(char offset, char extent, char stride) {
  return "}U\1wct\n_rebuild_tensor_v2\n((Nct\nFloatStorage\nU\1"s + "0tQK" + offset + "K" + extent +
         "\x85K" + stride + "\x85tRs.";
}

TEST(Checkpoints, NeverReadOutsideTheirStorage) {
  EXPECT_EQ(open_pickle(make_tensor_pickle(1, 8, 2)).at("w").read().size(), 8);
  EXPECT_INPUT_ERROR(open_pickle(make_tensor_pickle(2, 8, 2)), "does not match its stored numbers");
  EXPECT_INPUT_ERROR(open_pickle(make_tensor_pickle(0, 100, 0)).at("w").read(), "expanded");
}

TEST(Checkpoints, BoundTheWorkThatAPickleCanCause) {
  EXPECT_INPUT_ERROR(open_pickle(repeated("}U\1a", 100) + "}" + repeated("s", 100) + "."), "limit");
  // An object whose state is itself doubles at each step.
  EXPECT_INPUT_ERROR(open_pickle("}q\1NNs" + repeated("h\1b", 40) + "."), "limit");
  EXPECT_INPUT_ERROR(open_pickle("}q\1U\1ah\1s."), "no named tensors");
  EXPECT_INPUT_ERROR(open_pickle("R."), "more values");
  EXPECT_INPUT_ERROR(open_pickle("X\xFF\xFF\xFF\xFF"), "truncated");
}

TEST(Documents, TomlKeepsItsOrderAndTypes) {
  EXPECT_EQ(
      parse_toml("\xEF\xBB\xBFz = [1, 2.5]\r\nday = 2024-01-02\r\n[a]\r\nb = true", "a").dump(),
      R"({"z":[1,2.5],"day":"2024-01-02","a":{"b":true}})");
  EXPECT_INPUT_ERROR(parse_toml("a = 1\nb = vgg16", "a.toml"), "a.toml, line 2");
}

TEST(Documents, AMisspeltKeyGetsTheNearest) {
  const std::vector<std::string> keys = {"models", "bar_colour"};
  EXPECT_EQ(canonicalize_keys({{"Bar-Color", 1}}, keys, "a"), (Json{{"bar_colour", 1}}));
  EXPECT_INPUT_ERROR(canonicalize_keys({{"modles", 1}}, keys, "a"), "Did you mean 'models'");
  EXPECT_INPUT_ERROR(canonicalize_keys({{"models", 1}, {"Models", 2}}, keys, "a"), "twice");
}

TEST(Documents, RejectExcessiveNesting) {
  EXPECT_INPUT_ERROR(parse_json(repeated("[", 100000), "a"), "nested deeper");
  EXPECT_INPUT_ERROR(parse_toml(repeated("a.", 100000) + "a = 1", "a"), "nested deeper");
  EXPECT_EQ(parse_json("\"\\\"" + repeated("[", 100) + "\"", "a").get<std::string>().size(), 101);
}

}  // namespace
}  // namespace trompe
