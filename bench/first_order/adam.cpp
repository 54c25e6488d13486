// Adam alone on a stored gradient, beside ensmallen and what the hardware allows.

#include "hestenes/primal/adam.hpp"

#include "by_hand.hpp"

#ifdef HESTENES_HAS_ENSMALLEN
#include <ensmallen.hpp>
#endif
#ifdef _OPENMP
#include <omp.h>
#endif

namespace {

using bench::Index;
using hestenes::Vector;

template <class Scalar>
void adam(benchmark::State& state, bench::Size sized) {
  const Index size = sized.variables;
  const Index steps = sized.steps;
  const Vector<Scalar> gradient = bench::targets<Scalar>(size);
  const auto repeated = [steps](auto step) {
    return [steps, step] {
      for (Index k = 0; k < steps; ++k) {
        step();
        benchmark::ClobberMemory();
      }
    };
  };

  Vector<Scalar> x = Vector<Scalar>::Zero(size);
  Vector<Scalar> hand_x = x;
  Vector<Scalar> limit_x = x;
  auto ours = hestenes::Adam().prepare<Scalar>(size);
  bench::HandAdam<Scalar> hand(size, Scalar(1e-3));
  bench::HandAdam<Scalar> limit = hand;

  // In cache the divider sets the pace, and out of it the memory does.
  const auto root_and_division = [&] {
    Scalar* __restrict out = limit_x.data();
    const Scalar* __restrict in = gradient.data();
    for (Index j = 0; j < size; ++j) out[j] = 3 / std::sqrt(in[j]);
  };
  const auto traffic = [&] {
    Scalar* __restrict out = limit_x.data();
    Scalar* __restrict means = limit.means.data();
    Scalar* __restrict squares = limit.squares.data();
    const Scalar* __restrict in = gradient.data();
    for (Index j = 0; j < size; ++j) {
      const Scalar entry = in[j];
      means[j] += entry;
      squares[j] += entry;
      out[j] += entry;
    }
  };
  std::vector<bench::Runner> runners{
      {"hand loop", repeated([&] { hand.move(hand_x.data(), gradient.data()); })},
      size > 1'000'000 ? bench::Runner{"hardware limit", repeated(traffic)}
                       : bench::Runner{"hardware limit", repeated(root_and_division)}};

#ifdef HESTENES_HAS_ENSMALLEN
  using Peer = arma::Mat<Scalar>;
  const auto entries = static_cast<arma::uword>(size);
  const Peer peer_gradient(gradient.data(), entries, 1);
  Peer peer_x(entries, 1, arma::fill::zeros);
  ens::AdamUpdate settings;
  ens::AdamUpdate::Policy<Peer, Peer> peer(settings, entries, 1);
  runners.push_back({"ensmallen", repeated([&] { peer.Update(peer_x, 1e-3, peer_gradient); })});
#endif

  bench::race(state, sized.rounds, steps, repeated([&] { ours.step(x, gradient); }), runners);
  if (!x.isApprox(hand_x, Scalar(1e-3))) state.SkipWithError("the hand-written loop disagrees");
#ifdef HESTENES_HAS_ENSMALLEN
  if (!x.isApprox(Eigen::Map<Vector<Scalar>>(peer_x.memptr(), size), Scalar(1e-3))) {
    state.SkipWithError("ensmallen disagrees");
  }
#endif
}

[[maybe_unused]] const bool registered = [] {
#ifdef _OPENMP
  omp_set_num_threads(omp_get_num_procs());
  bench::add_sizes("Adam on all cores", "alone, float", adam<float>, 1'000'000);
  bench::add_sizes("Adam on all cores", "alone, double", adam<double>, 1'000'000);
#else
  bench::add_sizes("Adam", "alone, float", adam<float>);
  bench::add_sizes("Adam", "alone, double", adam<double>);
#endif
  return true;
}();

}  // namespace
