hestenes_need_benchmark()
find_package(PkgConfig QUIET)
add_custom_target(hestenes_benchmarks)

hestenes_add_folders()
