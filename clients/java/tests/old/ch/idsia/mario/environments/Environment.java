package ch.idsia.mario.environments;

public interface Environment {
    byte[][] getLevelSceneObservation();

    byte[][] getEnemiesObservation();

    byte[][] getCompleteObservation();

    byte[][] getLevelSceneObservationZ(int zoom);

    byte[][] getEnemiesObservationZ(int zoom);

    byte[][] getMergedObservationZ(int sceneZoom, int enemyZoom);

    float[] getMarioFloatPos();

    float[] getEnemiesFloatPos();

    int getMarioMode();

    boolean isMarioOnGround();

    boolean mayMarioJump();

    boolean isMarioCarrying();

    int getKillsTotal();

    int getKillsByFire();

    int getKillsByStomp();

    int getKillsByShell();

    String getBitmapLevelObservation();
}
