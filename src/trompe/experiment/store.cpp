#include "trompe/experiment/store.hpp"

#include <format>
#include <random>

#include "trompe/core/ranges.hpp"
#include "trompe/experiment/record_json.hpp"
#include "trompe/io/sha256.hpp"

namespace trompe {
namespace {

constexpr std::size_t kMaxSessionCount = 10'000;

const std::string kNow = "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')";
const std::string kSelectSessions =
    "SELECT id, participant, screening, started_at, answered_at, answered, trial_count "
    "FROM sessions ";
const std::string kSelectTrials =
    "SELECT position, block, practice, parameters, arrangement, ifnull(result, ''), "
    "ifnull(answered_at, '') FROM trials ";

const std::string& get_text(const Cell& cell) {
  return std::get<std::string>(cell);
}

std::size_t get_count(const Cell& cell) {
  return static_cast<std::size_t>(std::get<std::int64_t>(cell));
}

ExperimentSession session_from_row(const Database::Row& row) {
  return {get_text(row[0]), get_text(row[1]),  get_text(row[2]), get_text(row[3]),
          get_text(row[4]), get_count(row[5]), get_count(row[6])};
}

StoredTrial trial_from_row(const Database::Row& row) {
  return {.position = get_count(row[0]),
          .block = get_count(row[1]),
          .is_practice = get_count(row[2]) != 0,
          .parameters = get_text(row[3]),
          .arrangement = Json::parse(get_text(row[4])).get<std::vector<std::size_t>>(),
          .result = get_text(row[5]),
          .answered_at = get_text(row[6])};
}

}  // namespace

std::string generate_token() {
  std::random_device device;
  return std::format("{:08x}{:08x}{:08x}{:08x}", device(), device(), device(), device());
}

SessionStatus ExperimentSession::get_status() const {
  if (trial_count == 0) {
    return SessionStatus::kScreenedOut;
  }
  return completed_count < trial_count ? SessionStatus::kRunning : SessionStatus::kFinished;
}

std::vector<Database::Row> ExperimentStore::query(std::string_view statement,
                                                  const Database::Row& values) const {
  const std::scoped_lock lock(mutex_);
  return database_.query(statement, values);
}

std::size_t ExperimentStore::query_count(std::string_view statement) const {
  return get_count(query(statement).at(0).at(0));
}

std::string ExperimentStore::query_text(std::string_view statement) const {
  return get_text(query(statement).at(0).at(0));
}

void ExperimentStore::run_batch(const std::function<void()>& body) {
  const std::scoped_lock lock(mutex_);
  database_.transact(body);
}

bool ExperimentStore::begin_session(const std::string& key, const ExperimentSession& session,
                                    std::span<const StoredTrial> plan) {
  bool is_available = true;
  run_batch([&] {
    if (find_session(key)) {
      return;
    }
    if (!query(kSelectSessions + "WHERE participant = ?", {session.participant}).empty()) {
      is_available = false;
      return;
    }
    if (query_count("SELECT count(*) FROM sessions") >= kMaxSessionCount) {
      throw InputError("This experiment is full: it has {} sessions.", kMaxSessionCount);
    }
    query(
        "INSERT INTO sessions VALUES (?, ?, ?, ?, " + kNow + ", '', 0, ?)",
        {session.id, sha256(key), session.participant, session.screening, count_cell(plan.size())});
    for (const StoredTrial& trial : plan) {
      query("INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)",
            {session.id, count_cell(trial.position), count_cell(trial.block),
             count_cell(trial.is_practice ? 1 : 0), trial.parameters,
             format_as_json(trial.arrangement)});
    }
  });
  return is_available;
}

std::optional<ExperimentSession> ExperimentStore::find_session(const std::string& key) const {
  const auto rows = query(kSelectSessions + "WHERE key_sha256 = ?", {sha256(key)});
  return rows.empty() ? std::nullopt : std::optional(session_from_row(rows[0]));
}

std::vector<ExperimentSession> ExperimentStore::read_sessions() const {
  return transform_to_vector(query(kSelectSessions + "ORDER BY rowid"), session_from_row);
}

std::optional<StoredTrial> ExperimentStore::find_trial(const ExperimentSession& session,
                                                       std::size_t position) const {
  const auto rows = query(kSelectTrials + "WHERE session = ? AND position = ?",
                          {session.id, count_cell(position)});
  return rows.empty() ? std::nullopt : std::optional(trial_from_row(rows[0]));
}

std::vector<StoredTrial> ExperimentStore::read_trials(const ExperimentSession& session) const {
  const auto rows = query(kSelectTrials + "WHERE session = ? ORDER BY position", {session.id});
  return transform_to_vector(rows, trial_from_row);
}

void ExperimentStore::save_result(const ExperimentSession& session, const StoredTrial& trial) {
  run_batch([&] {
    const auto advanced =
        query("UPDATE sessions SET answered = answered + 1, answered_at = " + kNow +
                  " WHERE id = ? AND answered = ? RETURNING id",
              {session.id, count_cell(trial.position)});
    if (!advanced.empty()) {
      query("UPDATE trials SET parameters = ?, result = ?, answered_at = " + kNow +
                " WHERE session = ? AND position = ?",
            {trial.parameters, trial.result, session.id, count_cell(trial.position)});
    }
  });
}

std::string ExperimentStore::get_session_id(const std::string& participant) const {
  const auto rows = query(kSelectSessions + "WHERE participant = ?", {participant});
  if (rows.empty()) {
    throw InputError("There is no participant '{}' in this experiment.", participant);
  }
  return session_from_row(rows[0]).id;
}

void ExperimentStore::replace_key(const std::string& participant, const std::string& key) {
  run_batch([&] {
    query("UPDATE sessions SET key_sha256 = ? WHERE id = ?",
          {sha256(key), get_session_id(participant)});
  });
}

void ExperimentStore::delete_participant(const std::string& participant) {
  run_batch([&] {
    const std::string id = get_session_id(participant);
    query("DELETE FROM trials WHERE session = ?", {id});
    query("DELETE FROM sessions WHERE id = ?", {id});
  });
}

}  // namespace trompe
