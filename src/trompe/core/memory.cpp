#include "trompe/core/memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <new>
#include <thread>
#include <vector>

#include "trompe/core/rounding.hpp"

namespace trompe {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kMinRecycled = std::size_t{64} << 10;
constexpr std::size_t kMaxRounded = std::size_t{128} << 20;
constexpr std::size_t kMaxOversize = 4;
// Arrays that are kept would otherwise hold on to several times their size.
constexpr std::size_t kMaxExcessBytes = std::size_t{96} << 20;
// Past the first, free blocks make way for new ones and the system may take their pages back.
constexpr std::size_t kBytesKeptFirmly = std::size_t{384} << 20;
constexpr std::size_t kMaxBytesKept = std::size_t{2} << 30;

struct MemoryBlock {
  void* start;
  std::size_t size;
  std::thread::id last_user;
};

class BlockPool {
 public:
  MemoryBlock take(std::size_t size) {
    std::vector<MemoryBlock> evicted;
    {
      const std::scoped_lock lock(mutex_);
      // The block that this thread gave back last is the likeliest to be in its cache still. A
      // larger block serves too, since a new one must first be zeroed by the system.
      const std::thread::id thread = std::this_thread::get_id();
      const auto get_cost = [&](const MemoryBlock& block) {
        return std::pair(block.size < size ? kMaxBytesKept : block.size, block.last_user != thread);
      };
      const auto block = std::ranges::min_element(free_.rbegin(), free_.rend(), {}, get_cost);
      const std::size_t max_size =
          std::min(kMaxOversize * size, size + kMaxExcessBytes - excess_bytes_);
      if (block != free_.rend() && block->size >= size && block->size <= max_size) {
        const MemoryBlock found = *block;
        free_.erase(std::next(block).base());
        kept_bytes_ -= found.size;
        excess_bytes_ += found.size - size;
        return found;
      }
      evicted = evict_down_to(std::max(kBytesKeptFirmly + size, kept_bytes_.load()) - size);
    }
    unmap_blocks(evicted);
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
      throw std::bad_alloc();
    }
    madvise(start, size, MADV_HUGEPAGE);
    return {start, size};
  }

  // System calls are made outside the lock, for which every thread would otherwise wait.
  void give_back(MemoryBlock block, std::size_t requested_size) {
    if (kept_bytes_ + block.size > kBytesKeptFirmly && block.size >= kHugePage) {
      madvise(block.start, block.size, MADV_FREE);
    }
    std::unique_lock lock(mutex_);
    excess_bytes_ -= block.size - requested_size;
    free_.push_back({block.start, block.size, std::this_thread::get_id()});
    kept_bytes_ += block.size;
    const std::vector<MemoryBlock> evicted = evict_down_to(kMaxBytesKept);
    lock.unlock();
    unmap_blocks(evicted);
  }

 private:
  std::vector<MemoryBlock> evict_down_to(std::size_t bytes) {
    std::vector<MemoryBlock> evicted;
    for (; kept_bytes_ > bytes; free_.pop_front()) {
      evicted.push_back(free_.front());
      kept_bytes_ -= free_.front().size;
    }
    return evicted;
  }

  static void unmap_blocks(const std::vector<MemoryBlock>& blocks) {
    for (const MemoryBlock& block : blocks) {
      munmap(block.start, block.size);
    }
  }

  std::mutex mutex_;
  std::deque<MemoryBlock> free_;
  std::atomic<std::size_t> kept_bytes_ = 0;
  /// By how much the blocks in use exceed their requests.
  std::size_t excess_bytes_ = 0;
};

}  // namespace

std::shared_ptr<void> allocate_bytes(std::size_t size) {
  if (size < kMinRecycled) {
    void* start = std::aligned_alloc(kCacheLine, round_up_to(size + 1, kCacheLine));
    if (start == nullptr) {
      throw std::bad_alloc();
    }
    return {start, std::free};
  }
  // Each block shares the pool, since an array may outlive the program's other statics.
  static const auto pool = std::make_shared<BlockPool>();
  // Few sizes make for more reuse, and pages that are never touched cost nothing.
  size = size < kMaxRounded ? std::bit_ceil(size) : round_up_to(size, kHugePage);
  const MemoryBlock block = pool->take(size);
  return {block.start, [owner = pool, block, size](void*) { owner->give_back(block, size); }};
}

}  // namespace trompe
