fn main() -> std::process::ExitCode {
    let launcher = std::env::current_exe().into_iter().map(Into::into).collect();
    hardrail_cli::run(launcher, std::env::args_os().skip(1).collect()).into()
}
