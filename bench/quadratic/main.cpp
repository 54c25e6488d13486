// Times each solver and setting on each program, to one KKT error.

#include <set>

#include "workloads.hpp"

namespace bench {
namespace {

struct Workload {
  std::string family;
  Index size;
  /// The first program is solved cold. If more follow, only they are timed.
  std::function<std::vector<Program>(Index size)> programs;
  double accuracy = fine;

  [[nodiscard]] std::string name() const {
    return workload(family + " " + std::to_string(size), accuracy);
  }
};

std::vector<Program> closed_loop(const support::Masses& masses, bool condensed, int steps) {
  support::Random random;
  VectorXd state = masses.first_state;
  std::vector programs{control(masses, state, condensed)};
  for (int step = 0; step < steps; ++step) {
    const Answer answer = double_contenders()[0].open(programs.back())->cold(1e-9);
    state = masses.drift * state + masses.control * answer.x.head(support::Masses::inputs);
    state.tail(6) += random.uniform_vector(6, -0.3, 0.3);
    programs.push_back(control(masses, state, condensed));
  }
  return programs;
}

std::vector<Workload> workloads() {
  std::vector<Workload> all;
  const auto add = [&](const std::string& family, auto programs,
                       std::initializer_list<Index> sizes) {
    for (const Index size : sizes) all.push_back({family, size, programs});
  };
  const auto mpc = [](bool condensed, int steps) {
    return [=](Index horizon) { return closed_loop(support::Masses(horizon), condensed, steps); };
  };
  const auto lasso = [](Index features) {
    return std::vector{Lasso(features / 5, features, support::Random()).dual()};
  };
  const auto seeded = [](auto make) {
    return [=](Index size) { return std::vector{make(size, support::Random(size))}; };
  };
  add("MPC cold, sparse, horizon", mpc(false, 0), {20, 200});
  add("MPC cold, condensed, horizon", mpc(true, 0), {20});
  add("MPC step, sparse, horizon", mpc(false, 50), {20});
  add("MPC step, condensed, horizon", mpc(true, 50), {20});
  add("lasso", lasso, {1000, 3000});
  add("random QP", seeded(random_program), {30, 100, 200, 300});
  add("portfolio", seeded(portfolio), {5, 10, 20, 50});
  add("SVM", seeded(svm), {10, 20, 40, 100});
  add("Huber", seeded(huber), {10, 20, 40, 100});
  all.push_back({"MPC cold, sparse, horizon", 20, mpc(false, 0), coarse});
  all.push_back({"lasso", 1000, lasso, coarse});
  all.push_back({"portfolio", 10, seeded(portfolio), coarse});
  return all;
}

Trial attempt(const Contender& contender, const std::vector<Program>& programs, double tolerance) {
  auto session = contender.open(programs[0]);
  std::vector<Answer> answers(programs.size());
  const auto cold = [&] { answers[0] = session->cold(tolerance); };
  const auto restart = [&] {
    session = contender.open(programs[0]);
    cold();
  };
  const auto steps = [&] {
    for (std::size_t k = 1; k < programs.size(); ++k) answers[k] = session->again(programs[k]);
  };
  const auto count = static_cast<double>(programs.size() - 1);
  Trial trial{count == 0 ? measure(cold) : Cost{measure(steps, restart).seconds / count}, 0};
  for (std::size_t k = 0; k < programs.size(); ++k) {
    trial.error = std::max(trial.error, kkt_error(programs[k], answers[k]));
  }
  return trial;
}

/// Remembers the times so far, to spare the peers' settings that have fallen far behind.
class Field {
 public:
  void enter(const Workload& workload, const Contender& contender) {
    if (contender.setting.ends_with("warm") && !workload.family.starts_with("MPC step")) return;
    if (contender.setting.starts_with("Split") && workload.family != "lasso") return;
    add(workload.name(), contender.solver, contender.setting,
        [=, this](State& state) { run(state, workload, contender); });
  }

 private:
  void run(State& state, const Workload& workload, const Contender& contender) {
    const std::string entrant = workload.family + contender.solver + contender.setting;
    if (outpaced_.contains(entrant)) return state.SkipWithError("far behind at a smaller size");
    if (std::exchange(current_, workload.name()) != current_) {
      programs_ = workload.programs(workload.size);
      best_peer_ = unbounded;
    }
    if (!contender.open(programs_[0])) return state.SkipWithError("too large for this setting");
    const double seconds =
        report_loosest(state, workload.accuracy, contender.looseness * workload.accuracy,
                       [&](double tolerance) { return attempt(contender, programs_, tolerance); });
    if (contender.solver == ours) return;
    best_peer_ = std::min(best_peer_, seconds);
    if (seconds > std::max(0.1, 5 * best_peer_)) outpaced_.insert(entrant);
  }

  std::string current_;
  std::vector<Program> programs_;
  double best_peer_ = unbounded;
  std::set<std::string> outpaced_;
};

[[maybe_unused]] const bool registered = [] {
  static Field field;
  for (const Workload& workload : workloads()) {
    std::vector<std::vector<Contender>> families;
    families.push_back(workload.accuracy == fine ? double_contenders() : float_contenders());
#ifdef HESTENES_HAS_OSQP
    families.push_back(osqp_contenders());
#endif
#ifdef HESTENES_HAS_PROXQP
    families.push_back(proxqp_contenders());
#endif
    for (const auto& family : families) {
      for (const Contender& contender : family) field.enter(workload, contender);
    }
  }
  return true;
}();

}  // namespace
}  // namespace bench
