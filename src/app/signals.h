// What Ctrl-C and its kin do. They end the program at once, but never leave a partial file.
#pragma once

namespace twinlight {

void handle_signals();

/// From now on the first Ctrl-C only asks to stop, so that the work so far can be written.
void defer_ctrl_c();
bool is_asked_to_stop();

/// Whether a signal has made all writing fail.
bool is_cancelled();

/// Dies of the signal that was caught, if any: only then does a shell also leave its loop or script.
void end_if_interrupted();

}  // namespace twinlight
