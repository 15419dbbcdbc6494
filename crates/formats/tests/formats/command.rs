//! Commands as bytes.

use std::sync::Arc;

use ejecta_formats::command::{ReadError, read, to_bytes};
use ejecta_octree::{Ball, Entry, Material, Model, Orientation};
use ejecta_sim::{BodyId, Brush, Command, Drive, JointId, JointKind, Pose, Protection, Tool};

fn every_kind() -> Vec<Command> {
    let (paint, mut model) = (Entry::new([1, 2, 3], Material::Foliage).with_glow(9), Model::default());
    let id = model.palette.add(paint).unwrap();
    model.tree.fill(&Ball::new([-3, 9, 40], 2), id);
    vec![
        Command::Ball { centre: [1, -2, 3], radius: 4, fill: Some(paint) },
        Command::Box { corners: [[1, 2, 3], [-4, 5, 6]], fill: None },
        Command::Blast { centre: [i32::from(i16::MIN), 0, 7], radius: 1024 },
        Command::Shoot {
            tool: Tool::Rifle,
            origin: [0.1, -0.0, 1e9],
            direction: [5e-324, 0.0, 1.0],
            radius: 3,
        },
        Command::Stamp {
            model: Arc::new(model.clone()),
            at: [7, 8, 9],
            orientation: Orientation { turns: 3, mirror: true },
        },
        Command::Throw { origin: [1.5; 3], velocity: [-2.25; 3] },
        Command::Push { body: BodyId(u64::MAX), point: [1.0, 2.0, 3.0], impulse: [4.0, 5.0, 6.0] },
        Command::Step(u32::MAX),
        Command::Rewind(600),
        Command::SetPhysics(false),
        Command::SetCollapse(true),
        Command::Undo,
        Command::Redo,
        Command::Resync,
        Command::Carve(Brush::capsule([[1.0, 2.0, 3.0], [-4.5, 5.0, 6.0]], 2.5)),
        Command::Loosen { corners: [[1, 2, 3], [-4, 5, 6]] },
        Command::Spawn {
            model: Arc::new(model),
            at: [7, 8, 9],
            orientation: Orientation { turns: 1, mirror: true },
            velocity: [0.5; 3],
        },
        Command::Remove(BodyId(3)),
        Command::Join {
            voxels: [[1, 2, 3], [-4, 5, 6]],
            kind: JointKind::Hinge { axis: [0.0, 1.0, 0.5], limits: Some([-10.0, 20.0]) },
            strength: Some(9.5),
        },
        Command::Unjoin(JointId(4)),
        Command::Charge { at: [1, 2, 3], radius: 4, delay: 5 },
        Command::SetDelay { at: [1, 2, 3], delay: 4 },
        Command::Detonate,
        Command::SetWater(Some(7.25)),
        Command::Grab { origin: [1.5; 3], direction: [-2.25; 3] },
        Command::Carry([1.0, 2.0, 3.0]),
        Command::Release(Some([1.0, 2.0, 3.0])),
        Command::Shove { point: [1.5; 3], velocity: [-2.25; 3] },
        Command::Drive {
            body: BodyId(5),
            drive: Some(Drive::bounded(Pose::IDENTITY, [1.0, 2.0, 3.0], [4.0; 3])),
        },
        Command::Protect { body: BodyId(6), protection: Protection::DAMAGE },
    ]
}

fn sealed(content: &[u8]) -> Vec<u8> {
    [content, &crc32fast::hash(content).to_le_bytes()].concat()
}

#[test]
fn every_command_reads_back_and_keeps_its_number() {
    for (number, command) in (0..).zip(every_kind()) {
        let bytes = to_bytes(&command);
        assert_eq!((read(&bytes), &bytes[..2]), (Ok(command), &[1, number][..]));
    }
    assert_eq!(
        to_bytes(&Command::Blast { centre: [1, -1, 64], radius: 5 }),
        sealed(&[1, 2, 2, 1, 128, 1, 5])
    );
}

#[test]
fn bytes_that_are_cut_lengthened_or_changed_anywhere_are_refused() {
    for bytes in every_kind().iter().map(to_bytes) {
        assert_eq!(read(&[&bytes[..], &[0]].concat()), Err(ReadError::Damaged));
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 1 << (index % 8);
            assert_eq!(
                [read(&bytes[..index]), read(&changed)],
                [Err(ReadError::Damaged), Err(ReadError::Damaged)]
            );
        }
    }
}

#[test]
fn nonsense_under_a_sound_checksum_is_refused_or_gives_a_valid_command() {
    assert_eq!(read(&sealed(&[2, 11])), Err(ReadError::Unknown));
    assert_eq!(read(&sealed(&[1, 99])), Err(ReadError::Unknown));
    assert!(matches!(read(&to_bytes(&Command::Rewind(601))), Err(ReadError::Invalid(_))));
    for bytes in every_kind().iter().map(to_bytes) {
        for (index, value) in
            (0..bytes.len() - 4).flat_map(|index| [0, 0x7f, 0xff].map(|value| (index, value)))
        {
            let mut content = bytes[..bytes.len() - 4].to_vec();
            content[index] = value;
            assert!(read(&sealed(&content)).iter().all(|command| command.validate().is_ok()));
        }
    }
}
