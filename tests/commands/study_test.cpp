#include "trompe/commands/study.hpp"

#include <gmock/gmock.h>

#include "support/bar_figure.hpp"
#include "support/fake_observer.hpp"
#include "support/scratch.hpp"
#include "trompe/core/error.hpp"
#include "trompe/report/report.hpp"

namespace trompe {
namespace {

StudyRequest make_bar_request(const ObserverPointer& observer, std::vector<Factor> changes = {}) {
  return {.models = std::vector<ModelChoice>{observer},
          .figures = std::vector{make_bar_figure()},
          .conditions = {{"bar", std::move(changes)}},
          .includes_bistable = false};
}

TEST(Study, RedoesOnlyWhatChanged) {
  const ScratchDirectory cache;
  const auto observer = std::make_shared<FakeObserver>();
  const auto count_images_run = [&](std::vector<Factor> changes = {}) {
    observer->images_seen = 0;
    run_study(make_bar_request(observer, std::move(changes)), {.work = {cache / ""}},
              get_silent_progress());
    return observer->images_seen.load();
  };
  EXPECT_EQ(count_images_run(), 9);
  EXPECT_EQ(count_images_run(), 0);
  EXPECT_EQ(count_images_run({{"length", {10.0, 20.0, 30.001}}}), 9);
  observer->weights = "second";
  EXPECT_EQ(count_images_run(), 9);
}

class BackwardRunner : public WorkRunner {
 public:
  void run(std::vector<WorkUnit> units, const Delivery& deliver, Progress& progress) override {
    for (std::size_t index = units.size(); index-- > skipped;) {
      deliver(index, units[index].kind.run(units[index], progress));
    }
  }
  std::size_t skipped = 0;
};

TEST(Study, DoesNotDependOnItsRunner) {
  const auto render = [](const std::shared_ptr<WorkRunner>& runner) {
    const StudyRequest request = make_bar_request(std::make_shared<FakeObserver>());
    return render_report(
        run_study(request, {.work = {.runner = runner}}, get_silent_progress()).results);
  };
  const auto runner = std::make_shared<BackwardRunner>();
  EXPECT_TRUE(render(runner) == render(nullptr));
  runner->skipped = 1;
  EXPECT_THROW(render(runner), Error);
}

}  // namespace
}  // namespace trompe
