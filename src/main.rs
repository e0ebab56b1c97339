//! `ctree`: prove that you are on a list of keys, without saying which is yours.

mod arguments;
mod commands;
mod demo;
mod drop_box;
mod files;
mod grant_file;
mod key_file;
mod members;
mod output;
mod poll_file;
mod report;
mod root_argument;
mod statement;
mod tree_file;
mod waiting;

use std::process::ExitCode;

use arguments::{Arguments, AttributesCommand, Command, KeyCommand, PollCommand, TreeCommand};
use commands::{attributes, help, key, poll, prove, tree, verify};
use report::Failure;

fn main() -> ExitCode {
    tree_file::quiet_panics_on_damage();
    let result = Arguments::read().and_then(|Arguments { command, json }| {
        report::use_json(json);
        check_processor()?;
        run(command)
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Demo { members } => demo::run(members as usize),
        Command::Keygen { out } => key::generate(&out),
        Command::Key(KeyCommand::Public { key: file }) => key::public(&file),
        Command::Tree(TreeCommand::Create(arguments)) => tree::create(&arguments),
        Command::Tree(TreeCommand::Add(arguments)) => tree::add(&arguments),
        Command::Tree(TreeCommand::Remove(arguments)) => tree::remove(&arguments),
        Command::Tree(TreeCommand::Check(arguments)) => tree::check(&arguments),
        Command::Tree(TreeCommand::Info { tree }) => tree::info(&tree),
        Command::Tree(TreeCommand::Root { tree }) => tree::root(&tree),
        Command::Tree(TreeCommand::Path(arguments)) => tree::path(&arguments),
        Command::Attributes(AttributesCommand::Request(arguments)) => {
            attributes::request(&arguments)
        }
        Command::Attributes(AttributesCommand::Issue(arguments)) => attributes::issue(&arguments),
        Command::Attributes(AttributesCommand::Show { grant, key }) => {
            attributes::show(&grant, &key)
        }
        Command::Prove(arguments) => prove::run(&arguments),
        Command::Verify(arguments) => verify::run(&arguments),
        Command::Poll(PollCommand::Create(arguments)) => poll::create(&arguments),
        Command::Poll(PollCommand::Show(arguments)) => poll::show(&arguments),
        Command::Poll(PollCommand::Vote(arguments)) => poll::vote(&arguments),
        Command::Poll(PollCommand::Tally(arguments)) => poll::tally(&arguments),
        Command::Poll(PollCommand::Serve(arguments)) => poll::serve(&arguments),
        Command::Poll(PollCommand::Close(arguments)) => poll::close(&arguments),
        Command::Completions { shell } => help::completions(shell),
        Command::Man { out, force } => help::man_pages(&out, force),
    }
}

/// The assembly does not check, and would die of an illegal instruction.
fn check_processor() -> Result<(), Failure> {
    #[cfg(target_arch = "x86_64")]
    if pasta_curves::BACKEND != "portable"
        && !(is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("adx"))
    {
        return Err(Failure::input(
            "this build needs a processor with BMI2 and ADX; \
             build it with `--no-default-features --features multicore`",
        ));
    }
    Ok(())
}
