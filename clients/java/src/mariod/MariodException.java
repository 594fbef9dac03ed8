package mariod;

import java.util.Optional;

/** The daemon has refused a request, or cannot be reached or understood. */
public final class MariodException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why the daemon refused. After any but {@code BAD_MESSAGE} the connection is still usable. */
    public enum Code {
        BAD_MESSAGE,
        BAD_OPTIONS,
        BAD_LEVEL,
        FORBIDDEN,
        /** The request needs a game, a batch or a saved state that is not there. */
        NO_GAME,
        /** The request is past a stated limit. A smaller one may succeed. */
        TOO_LARGE,
        /** More practice games than are left, or any after the time for learning. */
        QUOTA_SPENT
    }

    private final Code code;

    MariodException(String message) {
        this(message, null);
    }

    MariodException(String message, Throwable cause) {
        super(message, cause);
        code = null;
    }

    MariodException(ServerMessage.Refusal refusal) {
        super(refusal.message());
        code = refusal.code();
    }

    /** The daemon's code, if this is a refusal. */
    public Optional<Code> code() {
        return Optional.ofNullable(code);
    }

    public boolean is(Code refusal) {
        return code == refusal;
    }
}
