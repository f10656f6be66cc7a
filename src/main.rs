//! The `undercroft` command.

/// Building a level is quicker with it than with the system's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    undercroft::internal::main()
}
