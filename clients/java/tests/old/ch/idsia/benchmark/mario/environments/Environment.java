package ch.idsia.benchmark.mario.environments;

import ch.idsia.tools.EvaluationInfo;

public interface Environment {
    byte[][] getLevelSceneObservationZ(int zoom);

    byte[][] getEnemiesObservationZ(int zoom);

    byte[][] getMergedObservationZZ(int sceneZoom, int enemyZoom);

    int[] getSerializedLevelSceneObservationZ(int zoom);

    int[] getSerializedEnemiesObservationZ(int zoom);

    int[] getSerializedMergedObservationZZ(int sceneZoom, int enemyZoom);

    int[] getSerializedFullObservationZZ(int sceneZoom, int enemyZoom);

    float[] getMarioFloatPos();

    float[] getEnemiesFloatPos();

    float[] getCreaturesFloatPos();

    int[] getMarioState();

    int[] getMarioEgoPos();

    int getMarioStatus();

    int getTimeSpent();

    int getIntermediateReward();

    int getReceptiveFieldWidth();

    int getReceptiveFieldHeight();

    boolean isMarioOnGround();

    boolean isMarioAbleToJump();

    boolean isMarioAbleToShoot();

    boolean isLevelFinished();

    int[] getEvaluationInfoAsInts();

    EvaluationInfo getEvaluationInfo();

    void tick();
}
