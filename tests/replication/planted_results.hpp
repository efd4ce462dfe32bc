#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "support/fake_observer.hpp"
#include "trompe/replication/findings/claims.hpp"
#include "trompe/stimuli/figure.hpp"

namespace trompe {

inline StudyObserver make_study_observer(const ObserverPointer& observer) {
  return {.info = observer->info(), .layers = observer->info().layers, .observer = observer};
}

/// One observer's result on one set, with the data that it points to.
struct ObservedSet {
  ObservedSet(const ObserverPointer& observer, const StudySet& set)
      : observers{make_study_observer(observer)},
        sets{set},
        results(observe_sets(observers, sets, {}, get_silent_progress())) {}

  std::vector<StudyObserver> observers;
  std::vector<StudySet> sets;
  std::vector<SetResult> results;
};

inline PaperClaim find_claim(const std::vector<PaperClaim>& claims, const std::string& id) {
  return claims.at(std::ranges::find(claims, id, &PaperClaim::id) - claims.begin());
}

}  // namespace trompe
