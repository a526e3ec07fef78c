#include "python/extension/huge_pages.h"

#include <Python.h>
#include <sys/mman.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace floe::python {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
constexpr size_t kArena = kHugePage / 2;  // What Python asks for at a time, for its objects.

// It replaces only `alloc`. Python's own `free` unmaps an arena, which suits half a huge page too.
class Arenas {
 public:
  Arenas() {
    PyObject_GetArenaAllocator(&original_);
    PyObjectArenaAllocator own = {
        this, [](void* self, size_t size) { return static_cast<Arenas*>(self)->allocate(size); },
        original_.free};
    if (original_.ctx == nullptr) {  // Otherwise it is another program's allocator.
      PyObject_SetArenaAllocator(&own);
    }
  }

 private:
  void* allocate(size_t size) {
    if (size != kArena) {
      return original_.alloc(original_.ctx, size);
    }
    if (void* const spare = spare_.exchange(nullptr)) {
      return spare;
    }
    char* const page = map_huge_page();
    if (page == nullptr) {
      return original_.alloc(original_.ctx, size);
    }
    spare_ = page + kArena;
    return page;
  }

  // It maps two, and keeps the one that is aligned.
  static char* map_huge_page() {
    void* const mapped =
        mmap(nullptr, 2 * kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) {
      return nullptr;
    }
    const size_t before = -reinterpret_cast<uintptr_t>(mapped) % kHugePage;
    char* const page = static_cast<char*>(mapped) + before;
    if (before > 0) {
      munmap(mapped, before);
    }
    munmap(page + kHugePage, kHugePage - before);
    madvise(page, kHugePage, MADV_HUGEPAGE);
    return page;
  }

  PyObjectArenaAllocator original_{};
  std::atomic<void*> spare_ = nullptr;  // The second half of the last page.
};

}  // namespace

void use_huge_pages() { static Arenas arenas; }

}  // namespace floe::python
