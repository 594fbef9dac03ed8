package mariod.bridge;

/** The agent cannot be loaded, or has asked for something that mariod does not give. */
final class BridgeException extends RuntimeException {
    private static final long serialVersionUID = 1;

    BridgeException(String message) {
        super(message);
    }
}
