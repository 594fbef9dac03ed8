package ch.idsia.tools;

public class EvaluationInfo {
    public int distancePassedPhys;
    public int levelLength;

    @Override
    public String toString() {
        return "[" + distancePassedPhys + ", " + levelLength + "]";
    }
}
