fn main() -> std::process::ExitCode {
    tercio::commands::cli::main()
}
