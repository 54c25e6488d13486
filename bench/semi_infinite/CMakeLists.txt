hestenes_add_benchmark(bench_semi_infinite SOURCES main.cpp ours.cpp network.cpp)
hestenes_add_peers(bench_semi_infinite nlopt ipopt)
