// A command makes thousands of small allocations, which took a fifth of its time with glibc's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tercio::commands::cli::main()
}
