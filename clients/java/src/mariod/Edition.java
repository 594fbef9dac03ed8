package mariod;

/** The two versions of the benchmark. */
public enum Edition {
    Y2009,
    Y2011;

    /** The year. */
    @Override
    public String toString() {
        return name().substring(1);
    }
}
