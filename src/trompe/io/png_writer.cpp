#include <zlib.h>

#include <array>
#include <cstring>
#include <new>

#include "trompe/core/error.hpp"
#include "trompe/io/images.hpp"

// Most rows of a figure repeat the one above, and libpng would compress each of them anew. Here a
// run of such rows is compressed once, and its bytes are used wherever it recurs.

namespace trompe {
namespace {

constexpr std::size_t kRowsPerRun = 8;
constexpr char kFilterUp = 2;

const Bytef* as_zlib_bytes(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

void append_big_endian(std::string& bytes, std::uint32_t number) {
  for (int shift = 24; shift >= 0; shift -= 8) {
    bytes += static_cast<char>(number >> shift);
  }
}

void append_png_chunk(std::string& file, std::string_view kind, std::string_view body) {
  append_big_endian(file, body.size());
  const std::size_t start = file.size();
  file.append(kind).append(body);
  append_big_endian(file, crc32_z(0, as_zlib_bytes(file) + start, file.size() - start));
}

/// A zlib stream of rows, each as its differences from the row above.
class RowCompressor {
 public:
  explicit RowCompressor(std::size_t row_bytes) : line_(1 + row_bytes, kFilterUp) {
    constexpr int kWithoutHeader = -15;
    constexpr int kMemoryLevel = 5;
    // The differences are nearly all zero, and runs find them fastest.
    if (deflateInit2(&stream_, 1, Z_DEFLATED, kWithoutHeader, kMemoryLevel, Z_RLE) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  RowCompressor(const RowCompressor&) = delete;
  RowCompressor& operator=(const RowCompressor&) = delete;
  ~RowCompressor() { deflateEnd(&stream_); }

  /// `above` is null for the first row.
  void add_row(const std::uint8_t* row, const std::uint8_t* above) {
    char* differences = line_.data() + 1;
    const std::size_t count = line_.size() - 1;
    for (std::size_t index = 0; index < count; ++index) {
      differences[index] = static_cast<char>(row[index] - (above != nullptr ? above[index] : 0));
    }
    add_lines(1);
  }

  void repeat_row(std::size_t count) {
    std::fill(line_.begin() + 1, line_.end(), 0);
    // After a full flush the stream ends on a byte boundary, and nothing refers back across that.
    if (count >= kRowsPerRun) {
      compress({}, Z_FULL_FLUSH);
    }
    for (; count >= kRowsPerRun; count -= kRowsPerRun) {
      if (compressed_run_.empty()) {
        compress_run();
      } else {
        output_ += compressed_run_;
      }
      checksum_ = adler32_combine(checksum_, run_checksum_,
                                  static_cast<z_off_t>(kRowsPerRun * line_.size()));
    }
    add_lines(count);
  }

  std::string finish() {
    compress({}, Z_FINISH);
    append_big_endian(output_, checksum_);
    return std::move(output_);
  }

 private:
  void add_lines(std::size_t count) {
    for (std::size_t line = 0; line < count; ++line) {
      checksum_ = adler32_z(checksum_, as_zlib_bytes(line_), line_.size());
      compress(line_, Z_NO_FLUSH);
    }
  }

  void compress_run() {
    const std::size_t start = output_.size();
    const uLong before = std::exchange(checksum_, 1);
    add_lines(kRowsPerRun);
    compress({}, Z_FULL_FLUSH);
    compressed_run_ = output_.substr(start);
    run_checksum_ = std::exchange(checksum_, before);
  }

  void compress(std::string_view bytes, int flush) {
    std::array<Bytef, 16384> chunk;
    stream_.next_in = const_cast<Bytef*>(as_zlib_bytes(bytes));
    stream_.avail_in = bytes.size();
    do {
      stream_.next_out = chunk.data();
      stream_.avail_out = chunk.size();
      deflate(&stream_, flush);
      output_.append(chunk.begin(), chunk.end() - stream_.avail_out);
    } while (stream_.avail_out == 0);
  }

  z_stream stream_ = {};
  /// The filter's byte, and a row's differences.
  std::string line_;
  std::string output_ = "\x78\x01";
  uLong checksum_ = 1;
  std::string compressed_run_;
  uLong run_checksum_ = 1;
};

std::string compress_png_rows(const ByteImage& image) {
  const std::size_t row_bytes = 3 * image.extent(1);
  const auto row = [&](std::size_t y) {
    return image.data() + y * row_bytes;
  };
  RowCompressor compressor(row_bytes);
  for (std::size_t y = 0, end = 0; y < image.extent(0); y = end) {
    end = y + 1;
    while (end < image.extent(0) && std::memcmp(row(y), row(end), row_bytes) == 0) {
      ++end;
    }
    compressor.add_row(row(y), y > 0 ? row(y - 1) : nullptr);
    compressor.repeat_row(end - y - 1);
  }
  return compressor.finish();
}

}  // namespace

std::string encode_png(const ByteImage& image) {
  constexpr std::size_t kMaxChunkSize = std::size_t{1} << 20;
  constexpr std::string_view kEightBitRgb("\x08\x02\0\0\0", 5);
  require_image_shape(image.shape());
  if (image.empty()) {
    throw InputError("An image of {} × {} pixels cannot be saved. Give it at least one.",
                     image.extent(1), image.extent(0));
  }
  std::string header;
  append_big_endian(header, image.extent(1));
  append_big_endian(header, image.extent(0));
  std::string file = "\x89PNG\r\n\x1A\n";
  append_png_chunk(file, "IHDR", header.append(kEightBitRgb));
  const std::string rows = compress_png_rows(image);
  for (std::size_t start = 0; start < rows.size(); start += kMaxChunkSize) {
    append_png_chunk(file, "IDAT", std::string_view(rows).substr(start, kMaxChunkSize));
  }
  append_png_chunk(file, "IEND", "");
  return file;
}

std::string encode_png(const Image& image) {
  return encode_png(to_bytes(image));
}

}  // namespace trompe
