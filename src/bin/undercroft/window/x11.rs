//! Keeps keys that are pressed with Super from the window. On X11, bracket-lib reports Super neither
//! as a key nor as a modifier, so Super and a letter would come as the letter.

use winit::platform::unix::WindowExtUnix;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, Grab, GrabMode, ModMask};
use x11rb::rust_connection::RustConnection;

/// While this lives, such keys go to its own connection, which never reads them. The desktop's
/// shortcuts still come first.
pub struct SuperGrab {
    _connection: RustConnection,
}

impl SuperGrab {
    /// None if the window is not on X11.
    pub fn on(window: &winit::window::Window) -> Option<SuperGrab> {
        let id = u32::try_from(window.xlib_window()?).ok()?;
        let (connection, _) = x11rb::connect(None).ok()?;
        // A grab names the state of all eight modifiers, so there is one for each that has Super.
        for modifiers in (0..=u8::MAX).map(ModMask::from) {
            if modifiers.contains(ModMask::M4) {
                let mode = GrabMode::ASYNC;
                connection.grab_key(false, id, modifiers, Grab::ANY, mode, mode).ok()?;
            }
        }
        connection.flush().ok()?;
        Some(SuperGrab { _connection: connection })
    }
}
