//! `mariod draw`.

use std::{fs::File, io::BufReader, path::Path};

use crate::support::{BINARY, assert_refused, run_in};

/// The first two colours of trails, and the colour of considered paths in a GIF.
const TRAILS: [[u8; 3]; 2] = [[0xd5, 0x5e, 0x00], [0x00, 0x72, 0xb2]];
const CHOSEN_PATH: [u8; 3] = [0xff, 0xd7, 0x47];

fn succeed(folder: &Path, command: &str) -> Vec<u8> {
    let output =
        run_in(folder, &shlex::split(command).unwrap().iter().map(String::as_str).collect::<Vec<_>>());
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn read_png(path: &Path) -> ((u32, u32), Vec<[u8; 3]>) {
    let mut decoder = png::Decoder::new(BufReader::new(File::open(path).unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let size = reader.next_frame(&mut bytes).unwrap();
    ((size.width, size.height), bytes.as_chunks().0.to_vec())
}

/// For each frame, its delay and its count of pixels in `colour` below the bar.
fn read_gif(path: &Path, colour: [u8; 3]) -> Vec<(u16, usize)> {
    let decoder = gif::DecodeOptions::new().read_info(File::open(path).unwrap()).unwrap();
    let index = decoder.global_palette().unwrap().chunks(3).position(|known| known == colour).unwrap() as u8;
    let count = |frame: gif::Frame| {
        (frame.delay, frame.buffer[320 * 10..].iter().filter(|&&pixel| pixel == index).count())
    };
    decoder.into_iter().map(|frame| count(frame.unwrap())).collect()
}

#[test]
fn a_level_looks_the_same_from_its_options_and_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("level.txt"), succeed(folder, "level --edition 2011 --seed 3 --difficulty 4"))
        .unwrap();
    succeed(folder, "draw a.png --edition 2011 --seed 3 --difficulty 4 --columns 10..39 --scale 2");
    succeed(folder, "draw b.PNG --edition 2011 --level-file level.txt --columns 10..39 --scale 2");
    let picture = read_png(&folder.join("a.png"));
    assert_eq!(picture.0, (30 * 32, 15 * 32));
    assert!(picture == read_png(&folder.join("b.PNG")));
    assert!(!folder.join("mariod.db").exists());
}

#[test]
fn games_are_drawn_as_trails_and_as_gifs_with_the_paths_that_were_considered() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let contest = "compete --edition 2011 --options='-ll 40 -tl 2' --budget off --jobs 1";
    succeed(
        folder,
        &format!("{contest} --agent 'mcts=\"{BINARY}\" agent mcts --iterations 30 --paths' forward"),
    );
    let games = String::from_utf8(succeed(folder, "list")).unwrap();
    let id =
        games.lines().rev().find(|line| line.contains("mcts")).unwrap().split_whitespace().next().unwrap();
    std::fs::write(folder.join("game.json"), succeed(folder, &format!("export {id}"))).unwrap();

    let trail_pixels = |arguments: &str| {
        succeed(folder, &format!("draw trails.png {arguments}"));
        let (_, pixels) = read_png(&folder.join("trails.png"));
        TRAILS.map(|colour| pixels.iter().filter(|&&pixel| pixel == colour).count())
    };
    let [own, none] = trail_pixels(id);
    assert!(own > 100 && none == 0);
    assert_eq!(trail_pixels("game.json"), [own, 0]);
    assert!(trail_pixels(&format!("{id} --considered"))[0] > own);
    assert!(trail_pixels(&format!("{id} --rivals"))[1] > 100);

    succeed(folder, &format!("draw stored.gif {id} --ticks 1..24"));
    succeed(folder, "draw file.gif game.json --ticks ..24");
    let [stored, file] = ["stored.gif", "file.gif"].map(|name| read_gif(&folder.join(name), CHOSEN_PATH));
    assert_eq!(stored.iter().map(|frame| frame.0).sum::<u16>(), 100 + 100);
    assert!(stored[10].1 > file[10].1);

    succeed(folder, "compete --edition 2011 --time-limit 1 --budget off --agent forward");
    for (command, cause) in [
        ("a.png 1 3", "different levels"),
        ("a.gif 1 --ticks 99..", "ticks 1 to 30"),
        ("a.png 9", "no game 9"),
    ] {
        let output = run_in(folder, &format!("draw {command}").split(' ').collect::<Vec<_>>());
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{command}: {output:?}");
    }
    assert!(!folder.join("a.png").exists() && !folder.join("a.gif").exists());
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    assert_refused(&["draw", "game.json"], "must end in .png or .gif");
    assert_refused(&["draw", "a.gif"], "exactly one game");
    assert_refused(&["draw", "a.png", "--columns", "900.."], "columns 0 to 319");
    assert_refused(&["draw", "a.png", "--columns", "9..3"], "like 10..50");
    assert_refused(&["draw", "a.png", "--options=-ll 4000", "--scale", "8"], "the limit is");
    assert_refused(&["draw", "a.png", "1", "--seed", "3"], "its own level");
}
